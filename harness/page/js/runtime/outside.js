// What reaches outside the page in ways that Retake does not tape, or cannot show.
import { APIS } from './apis.js';
import { NativePromise, apply, construct, inWindow, listen, notHeld, scope, tell, wrapConstructor, wrapMethod } from './core.js';
import { addJob } from './jobs.js';

// With only relays allowed and none given, a peer connection has no way to send a packet.
const UNCONNECTABLE = { iceServers: [], iceTransportPolicy: 'relay', iceCandidatePoolSize: 0 };

wrapConstructor('RTCPeerConnection', (native, [settings], target) => {
  notHeld(APIS.webRtc);
  return construct(native, [config.confined ? { ...settings, ...UNCONNECTABLE } : settings], target);
});
if (scope.RTCPeerConnection) scope.webkitRTCPeerConnection = scope.RTCPeerConnection;
if (config.confined) {
  wrapMethod(scope.RTCPeerConnection?.prototype, 'setConfiguration', (native, self, [settings]) =>
    apply(native, self, [{ ...settings, ...UNCONNECTABLE }]),
  );
}

for (const [name, api] of Object.entries({ WebTransport: APIS.webTransport, WebSocketStream: APIS.webSocketStream })) {
  wrapConstructor(name, (native, args, target) => {
    notHeld(api);
    if (config.confined) throw new DOMException(`${name} cannot be used in this session.`, 'NetworkError');
    return construct(native, args, target);
  });
}

for (const [name, api] of Object.entries({ SharedWorker: APIS.sharedWorker, AudioContext: APIS.audioContext })) {
  wrapConstructor(name, (native, args, target) => {
    notHeld(api);
    return construct(native, args, target);
  });
}

wrapMethod(scope.Worklet?.prototype, 'addModule', (native, worklet, args) => {
  notHeld(APIS.worklet);
  return apply(native, worklet, args);
});

/** @param {Promise<ServiceWorkerRegistration>} registered */
async function untilInstalled(registered) {
  const { installing: worker, active } = await registered;
  // One that replaces another stops at "installed", until the other's pages have closed.
  const lastStates = [active ? 'installed' : 'activated', 'redundant'];
  while (worker && !lastStates.includes(worker.state)) {
    await new NativePromise((resolve) => listen.call(worker, 'statechange', resolve, { once: true }));
  }
}

// The clock waits for a new service worker to become active, so that it takes over at the same tick in every run.
// The page gets its registration out of turn, or it would miss the events of the installation.
wrapMethod(scope.ServiceWorkerContainer?.prototype, 'register', async (native, self, args) => {
  const registered = apply(native, self, args);
  addJob('a service worker', untilInstalled(registered));
  return await registered;
});

if (inWindow) {
  // A native picker is drawn outside the page, and while one is open no frame returns.
  for (const type of [HTMLInputElement, HTMLSelectElement]) {
    wrapMethod(type.prototype, 'showPicker', (native, control) =>
      control.type === 'file' ? apply(native, control, []) : tell('picker', { type: control.type }),
    );
  }

  // After a view transition between documents, no frame that Retake asks for returns. So a page that leaves opts out.
  if (config.virtual) {
    const optOut = new CSSStyleSheet();
    optOut.replaceSync('@view-transition { navigation: none }');
    scope.navigation?.addEventListener('navigate', (/** @type {any} */ event) => {
      if (event.destination.sameDocument || document.adoptedStyleSheets.includes(optOut)) return;
      document.adoptedStyleSheets.push(optOut);
      document.documentElement?.checkVisibility();
    });
    for (const end of ['navigatesuccess', 'navigateerror']) {
      scope.navigation?.addEventListener(end, () => {
        const at = document.adoptedStyleSheets.indexOf(optOut);
        if (at >= 0) document.adoptedStyleSheets.splice(at, 1);
      });
    }
  }

  // The browser starts a download in its own time.
  scope.navigation?.addEventListener('navigate', (/** @type {any} */ event) => {
    if (event.downloadRequest !== null) tell('download');
  });
}
