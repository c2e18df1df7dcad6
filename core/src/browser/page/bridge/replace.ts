/** Puts a wrapper in a method's place, until the signal ends. */
export function replace<Owner, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  wrap: (original: Owner[Name]) => Owner[Name],
  signal: AbortSignal,
): void {
  const original = owner[name];
  const wrapper = wrap(original);
  owner[name] = wrapper;
  signal.addEventListener('abort', () => {
    if (owner[name] === wrapper) owner[name] = original;
  });
}
