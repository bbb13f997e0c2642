// What runs in the page's own world, where its variables can be seen.

/**
 * @param {unknown} args
 * @param {(args: unknown) => unknown} script
 */
export function runScript(args, script) {
  return script(args);
}

/**
 * The value at a path such as `app.users[0]["first name"]`. The path is data: none of it is run.
 * @param {string} path
 */
export function valueAt(path) {
  /** @type {any} */
  let value = window;
  for (const [key, , quoted] of path.matchAll(/(["'])(.*?)\1|[^.[\]]+/g)) value = value?.[quoted ?? key];
  return value;
}
