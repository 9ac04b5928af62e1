import { FIRST_ADMIN, generatePassword } from '../../../identity/auth/first-admin.js';
import { hashPassword } from '../../../identity/auth/passwords.js';
import type { UserEntity } from '../../../identity/teams/user.entity.js';
import { UsersService } from '../../../identity/teams/users.service.js';
import { OPERATOR } from '../../../platform/audit/audit.js';
import { CommandError, EXIT, usageError } from '../exit.js';
import { type OutputOptions, report } from '../output.js';
import { ask } from '../prompt.js';
import { withDatabase } from './with-database.js';

export async function resetPassword(
  userName: string = FIRST_ADMIN,
  options: OutputOptions & { prompt?: boolean },
): Promise<void> {
  const password: string = options.prompt ? await ask('New password', { isSecret: true }) : generatePassword();
  if (!/^.{6,256}$/su.test(password)) throw usageError('The password must be 6 to 256 characters long');

  await withDatabase(async (database) => {
    const users: UsersService = new UsersService(database);
    const user: UserEntity | undefined = await users.findByName(userName);
    if (user?.authSource !== 'password') {
      throw new CommandError(EXIT.failed, `There is no user '${userName}' with a password of their own`);
    }
    await users.update(OPERATOR, user.id, { passwordHash: await hashPassword(password) });
  });
  report(options, { user: userName, password: options.prompt ? undefined : password }, () =>
    options.prompt ? `The password of ${userName} is changed.` : `The password of ${userName} is now: ${password}`,
  );
}
