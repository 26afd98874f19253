// Errors that no caller sees, and after which a bot would play on with half of its tables.
// Node stops at a promise that fails with no handler. The engine does not tell, so every promise is watched.
(host) => {
  "use strict";
  const Real = Promise;
  const { resolve } = Real;
  const { then } = Real.prototype;
  const handled = new WeakSet();
  const errors = new Map(); // by promise
  host.ownJobs = 0; // that the watching has added to the engine's queue, and that have run
  host.promisesMade = 0;

  host.watched = (promise) => {
    host.promisesMade++;
    then.call(promise, () => host.ownJobs++, (error) => (host.ownJobs++, errors.set(promise, error)));
    handled.delete(promise);
    return promise;
  };
  // `await` does not call `then`, but it does read this.
  Object.defineProperty(Real.prototype, "constructor", {
    get() {
      handled.add(this);
      return Real;
    },
    set(value) {
      Object.defineProperty(this, "constructor", { value, writable: true, configurable: true });
    },
  });
  Real.prototype.then = function (...handlers) {
    handled.add(this);
    return host.watched(then.apply(this, handlers));
  };
  Real.resolve = function (value) {
    return resolve.call(this === Watched ? Real : this, value); // or it would wrap a promise in another
  };
  const Watched = (globalThis.Promise = new Proxy(Real, {
    construct: (_, given, kind) => (kind === Watched ? host.watched(new Real(...given)) : Reflect.construct(Real, given, kind)),
  }));

  globalThis.queueMicrotask = (work) => void Real.resolve().then(() => work());

  host.caught = null; // the first error since the last decision that is a fault even within `try`
  host.evenIfCaught = (error) => ((host.caught ??= error), error);
  host.takeUnseenErrors = () => {
    const unseen = [...errors].filter(([promise]) => !handled.has(promise));
    const found = [...(host.caught ? [host.caught] : []), ...unseen.map(([, error]) => error)];
    errors.clear();
    host.caught = null;
    return found;
  };
}
