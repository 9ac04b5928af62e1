export default async function resolve(template, user) {
  return template === '${vault.key}' ? `sk-operator-${user.user_name}` : null;
}
