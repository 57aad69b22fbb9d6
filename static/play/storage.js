/**
 * The browser's storage can be blocked or full. Play then goes on from memory.
 * @template T
 * @param {() => T} use
 */
export function withStorage(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}
