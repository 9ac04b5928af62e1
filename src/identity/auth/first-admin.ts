import { randomBytes } from 'node:crypto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { SERVER } from '../../platform/audit/audit.js';
import { Settings } from '../../platform/settings/settings.js';
import { UserNameTaken, UsersService } from '../teams/users.service.js';
import { hashPassword } from './passwords.js';

export const FIRST_ADMIN: string = 'admin';

export function generatePassword(): string {
  return randomBytes(12).toString('hex');
}

/** Creates the user `admin` at first start, so that no set-up page waits for whoever finds it first. */
@Injectable()
export class FirstAdmin implements OnModuleInit {
  constructor(
    private readonly users: UsersService,
    private readonly settings: Settings,
  ) {}

  async onModuleInit(): Promise<void> {
    if (await this.users.findByName(FIRST_ADMIN)) return;
    const password: string = this.settings.VERDICT_ADMIN_PASSWORD ?? generatePassword();
    const passwordHash: string = await hashPassword(password);
    try {
      await this.users.create(SERVER, {
        userName: FIRST_ADMIN,
        email: null,
        role: 'admin',
        authSource: 'password',
        passwordHash,
      });
    } catch (error: unknown) {
      // Another server on the same database came first.
      if (error instanceof UserNameTaken) return;
      throw error;
    }
    // Printed at once and outside the log: were the start to fail after this, nobody would ever know it.
    if (this.settings.VERDICT_ADMIN_PASSWORD === undefined) {
      process.stdout.write(`\nCreated the user ${FIRST_ADMIN}. This is shown only once:\n\n  password: ${password}\n`);
    }
  }
}
