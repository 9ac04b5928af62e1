import { ApiProperty } from '@nestjs/swagger';
import { toDollars } from '../gateway/billing/price.js';

// The OpenAPI schemas of the fields that the lab's replies are mostly made of.

export function Count(description?: string): PropertyDecorator {
  return ApiProperty({ type: 'integer', description });
}

export function NumberOrNull(description?: string): PropertyDecorator {
  return ApiProperty({ type: Number, nullable: true, description });
}

export function TextOrNull(description?: string): PropertyDecorator {
  return ApiProperty({ type: String, nullable: true, description });
}

export function Dollars(description: string): PropertyDecorator {
  return NumberOrNull(`${description}, in dollars. Null when it is unknown`);
}

export function dollarsOrNull(nanos: number | null): number | null {
  return nanos === null ? null : toDollars(nanos);
}
