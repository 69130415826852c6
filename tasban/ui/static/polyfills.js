// What anywidget uses, and Safari before 17.4 and Chrome before 116 lack.

AbortSignal.timeout ??= (ms) => {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
};

AbortSignal.any ??= (signals) => {
  const controller = new AbortController();
  for (const signal of signals) {
    if (signal.aborted) controller.abort(signal.reason);
    signal.addEventListener("abort", () => controller.abort(signal.reason), { signal: controller.signal });
  }
  return controller.signal;
};

AbortSignal.prototype.throwIfAborted ??= function () {
  if (this.aborted) throw this.reason ?? new DOMException("Aborted", "AbortError");
};
