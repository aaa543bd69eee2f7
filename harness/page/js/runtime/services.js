// Makes jobs of what the browser does for the page: storage, crypto, decoding, permissions, devices.
import { NativePromise, apply, scope, wrapMethod } from './core.js';
import { holdUntil, inTurn } from './jobs.js';

/** Methods, static or not, whose promises settle without the network or the page's help, by their class. */
const PROMISES = {
  AudioDecoder: 'flush isConfigSupported',
  AudioEncoder: 'flush isConfigSupported',
  BaseAudioContext: 'decodeAudioData',
  Blob: 'arrayBuffer bytes text',
  Cache: 'delete keys match matchAll put',
  CacheStorage: 'delete has keys match open',
  Clipboard: 'read readText write writeText',
  ClipboardItem: 'getType',
  CookieStore: 'delete get getAll set',
  DataTransferItem: 'getAsFileSystemHandle',
  Document: 'browsingTopics hasStorageAccess hasUnpartitionedCookieAccess',
  FileSystemDirectoryHandle: 'getDirectoryHandle getFileHandle removeEntry resolve',
  FileSystemFileHandle: 'createWritable getFile move',
  FileSystemHandle: 'isSameEntry queryPermission remove',
  FileSystemWritableFileStream: 'seek truncate write',
  GPU: 'requestAdapter',
  HID: 'getDevices',
  IDBFactory: 'databases',
  ImageDecoder: 'decode isTypeSupported',
  Keyboard: 'getLayoutMap',
  LockManager: 'query',
  MediaCapabilities: 'decodingInfo encodingInfo',
  MediaDevices: 'enumerateDevices',
  Navigator: 'clearAppBadge getBattery getInstalledRelatedApps requestMediaKeySystemAccess setAppBadge',
  NavigatorUAData: 'getHighEntropyValues',
  OfflineAudioContext: 'startRendering',
  PaymentRequest: 'canMakePayment hasEnrolledInstrument',
  Permissions: 'query',
  PublicKeyCredential: 'getClientCapabilities isConditionalMediationAvailable isUserVerifyingPlatformAuthenticatorAvailable',
  PushManager: 'getSubscription permissionState',
  Serial: 'getPorts',
  ServiceWorkerContainer: 'getRegistration getRegistrations',
  ServiceWorkerRegistration: 'getNotifications showNotification unregister',
  StorageBucket: 'estimate expires getDirectory persist persisted setExpires',
  StorageBucketManager: 'delete keys open',
  StorageManager: 'estimate getDirectory persist persisted',
  SubtleCrypto: 'decrypt deriveBits deriveKey digest encrypt exportKey generateKey importKey sign unwrapKey verify wrapKey',
  USB: 'getDevices',
  VideoDecoder: 'flush isConfigSupported',
  VideoEncoder: 'flush isConfigSupported',
  VideoFrame: 'copyTo',
  WakeLock: 'request',
  WebAssembly: 'compile instantiate',
  XRSystem: 'isSessionSupported',
};

/** These may wait for a person, unless the browser is the headless shell. */
const PROMPTS = {
  MediaDevices: 'getUserMedia',
  Navigator: 'requestMIDIAccess',
  Notification: 'requestPermission',
};

/** @type {(owner: any, method: string, name: string) => void} */
const takeInTurn = (owner, method, name) =>
  wrapMethod(owner, method, (native, self, args) => inTurn(name, apply(native, self, args)));

for (const [name, methods] of [...Object.entries(PROMISES), ...Object.entries(config.virtual ? PROMPTS : {})]) {
  const type = scope[name];
  for (const method of type ? methods.split(' ') : []) {
    takeInTurn(method in type ? type : type.prototype, method, `${name}.${method}`);
  }
}
takeInTurn(scope, 'createImageBitmap', 'createImageBitmap');
if (scope.FileSystemWritableFileStream) takeInTurn(FileSystemWritableFileStream.prototype, 'close', 'closing a file');

for (const method of ['entries', 'keys', 'values', Symbol.asyncIterator]) {
  wrapMethod(scope.FileSystemDirectoryHandle?.prototype, method, (native, folder) => {
    const listing = apply(native, folder, []);
    takeInTurn(listing, 'next', 'listing a folder');
    return listing;
  });
}

// These wait for the network first, which only Retake moves, and so cannot hold the clock as a whole.
for (const method of ['compile', 'instantiate']) {
  wrapMethod(scope.WebAssembly, `${method}Streaming`, async (_, __, [source, ...rest]) =>
    scope.WebAssembly[method](await (await source).arrayBuffer(), ...rest),
  );
}

if (config.virtual && scope.Cache) {
  /** @type {(cache: Cache, wanted: RequestInfo[]) => Promise<void>} */
  const addAll = async (cache, wanted) => {
    const requests = [...wanted].map((request) => new Request(request));
    const responses = await NativePromise.all(requests.map((request) => fetch(request)));
    if (responses.some((response) => !response.ok)) throw new TypeError("Failed to execute 'addAll' on 'Cache': Request failed");
    await NativePromise.all(responses.map((response, index) => cache.put(requests[index], response)));
  };
  wrapMethod(Cache.prototype, 'add', (_, cache, [request]) => addAll(cache, [request]));
  wrapMethod(Cache.prototype, 'addAll', (_, cache, [requests]) => addAll(cache, requests));
}

for (const method of ['open', 'deleteDatabase']) {
  wrapMethod(IDBFactory.prototype, method, (native, self, args) =>
    holdUntil('IndexedDB', apply(native, self, args), ['success', 'error', 'blocked']),
  );
}
wrapMethod(IDBDatabase.prototype, 'transaction', (native, self, args) =>
  holdUntil('IndexedDB', apply(native, self, args), ['complete', 'abort']),
);
for (const method of ['readAsArrayBuffer', 'readAsBinaryString', 'readAsDataURL', 'readAsText']) {
  wrapMethod(FileReader.prototype, method, (native, reader, args) => {
    apply(native, reader, args);
    holdUntil('FileReader', reader, ['loadend']);
  });
}

if (config.virtual) {
  wrapMethod(scope.Geolocation?.prototype, 'getCurrentPosition', (native, self, [onPosition, onError, options]) => {
    const answer = new NativePromise((resolve, reject) => apply(native, self, [resolve, reject, options]));
    inTurn('geolocation', answer).then(onPosition, (error) => onError?.(error));
  });
}
