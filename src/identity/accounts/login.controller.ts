import { HttpStatus, Post } from '@nestjs/common';
import { conflict } from '../../platform/errors/api-error.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { ClientAddress, FormBody, JsonBody } from '../../platform/http/parameters.js';
import { Authenticated, CurrentUser } from '../auth/auth.guard.js';
import { LoginService } from '../auth/login.service.js';
import type { User } from '../teams/user.entity.js';
import { ChangePasswordDto, LoginDto, LoginFormDto, TokenDto, toTokenDto } from './login.dto.js';

@ApiController('api/auth', 'Login')
export class LoginController {
  constructor(private readonly logins: LoginService) {}

  @Post('login')
  @Operation('Log in', TokenDto)
  async logIn(@JsonBody('ignore') body: LoginDto, @ClientAddress() address: string): Promise<TokenDto> {
    return toTokenDto(await this.logins.logIn(body.user_name, body.password, address));
  }

  @Post('oauth2')
  @Operation('Log in with a form', TokenDto)
  async logInWithForm(@FormBody() form: LoginFormDto, @ClientAddress() address: string): Promise<TokenDto> {
    return toTokenDto(await this.logins.logIn(form.username, form.password, address));
  }

  @Post('password')
  @Authenticated()
  @Operation('Change your password, which ends your other logins', TokenDto)
  async changePassword(
    @CurrentUser() user: User,
    @JsonBody() body: ChangePasswordDto,
    @ClientAddress() address: string,
  ): Promise<TokenDto> {
    return toTokenDto(await this.logins.changePassword(user, body.current_password, body.new_password, address));
  }

  @Post('admin-password/setup')
  @Operation('Always refused: the first start sets the admin password', undefined, HttpStatus.CONFLICT)
  setUpAdminPassword(): never {
    throw conflict('The admin password is already set');
  }
}
