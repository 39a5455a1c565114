// Ways to call a function less often.

/** The function that it gives skips a call whose values are those of the call before. */
export function whenChanged(work) {
  let last;
  return (...values) => {
    const key = JSON.stringify(values);
    if (key === last) return;
    last = key;
    work(...values);
  };
}

/** The function that it gives works one call at a time. Of those that wait, only the last counts. */
export function latestOnly(work) {
  let waiting = null;
  let done = Promise.resolve();
  const next = () => {
    const values = waiting;
    waiting = null;
    return work(...values);
  };
  return (...values) => {
    if (!waiting) done = done.then(next, next);
    waiting = values;
    return done;
  };
}
