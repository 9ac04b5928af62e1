import { ApiProperty } from '@nestjs/swagger';
import { type FieldOptions, Text } from '../../platform/validation/fields.js';

const MAX_PASSWORD: number = 256;

export function NewPassword(options: FieldOptions = {}): PropertyDecorator {
  return Text({ min: 6, max: MAX_PASSWORD, ...options });
}

export class LoginDto {
  @Text({ max: 256 }) user_name!: string;
  @Text({ min: 0, max: MAX_PASSWORD }) password!: string;
}

export class LoginFormDto {
  @Text({ max: 256 }) username!: string;
  @Text({ min: 0, max: MAX_PASSWORD }) password!: string;
}

export class ChangePasswordDto {
  @Text({ max: MAX_PASSWORD }) current_password!: string;
  @NewPassword() new_password!: string;
}

export class TokenDto {
  @ApiProperty({ description: 'Valid for 7 days' }) access_token!: string;
  @ApiProperty({ enum: ['bearer'] }) token_type!: 'bearer';
}

export function toTokenDto(token: string): TokenDto {
  return { access_token: token, token_type: 'bearer' };
}
