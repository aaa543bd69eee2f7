// Makes jobs of what the browser does for the page: storage, crypto, decoding, permissions, devices.
import { NativePromise, apply, construct, listen, scope, wrapConstructor, wrapMethod } from './core.js';
import { holdUntil, inTurn, inTurnAfter, postponeJob, settled } from './jobs.js';

/** Methods, static or not, whose promises settle without the network or the page's help, by their class. */
const PROMISES = {
  AudioDecoder: 'flush isConfigSupported',
  AudioEncoder: 'flush isConfigSupported',
  BaseAudioContext: 'decodeAudioData',
  Blob: 'arrayBuffer bytes text',
  Cache: 'delete keys match matchAll',
  CacheStorage: 'delete has keys match open',
  Clipboard: 'read readText writeText',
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

// The data of an item that the page has made is a promise of the page's.
if (scope.ClipboardItem) {
  const { getType } = ClipboardItem.prototype;
  /** @type {WeakSet<ClipboardItem>} */
  const made = new WeakSet();
  wrapConstructor('ClipboardItem', (native, args, target) => {
    const item = construct(native, args, target);
    made.add(item);
    return item;
  });
  wrapMethod(ClipboardItem.prototype, 'getType', (native, item, args) =>
    made.has(item) ? apply(native, item, args) : inTurn('ClipboardItem.getType', apply(native, item, args)),
  );
  /** @param {ClipboardItem[]} items */
  const allData = async (items) => {
    for (const item of items) for (const type of made.has(item) ? item.types : []) await settled(apply(getType, item, [type]));
  };
  wrapMethod(scope.Clipboard?.prototype, 'write', (native, self, args) => {
    const written = apply(native, self, args);
    return inTurnAfter('Clipboard.write', allData(args[0]), written);
  });
}

for (const method of ['open', 'deleteDatabase']) {
  wrapMethod(IDBFactory.prototype, method, (native, self, args) => {
    const request = apply(native, self, args);
    holdUntil('IndexedDB', request, ['success', 'error', 'blocked']);
    return request;
  });
}

/** A transaction that gets the same answer this often is being kept alive, while the page waits for something else. */
const IDLE_ANSWERS = 50;
wrapMethod(IDBDatabase.prototype, 'transaction', (native, self, args) => {
  const transaction = apply(native, self, args);
  const job = holdUntil('IndexedDB', transaction, ['complete', 'abort']);
  /** @type {unknown} */
  let last;
  let repeats = 0;
  listen.call(transaction, 'success', (/** @type {any} */ { target: { result } }) => {
    // A cursor is its own answer at every row.
    repeats = result === last && Object(result) !== result ? repeats + 1 : 0;
    last = result;
    if (repeats >= IDLE_ANSWERS) postponeJob(job);
  }, true);
  return transaction;
});

for (const method of ['readAsArrayBuffer', 'readAsBinaryString', 'readAsDataURL', 'readAsText']) {
  wrapMethod(FileReader.prototype, method, (native, reader, args) => {
    apply(native, reader, args);
    holdUntil('FileReader', reader, ['loadend']);
  });
}

if (config.virtual) {
  wrapMethod(scope.Geolocation?.prototype, 'getCurrentPosition', (native, self, args) => {
    const [onPosition, onError, options] = args;
    if (typeof onPosition !== 'function' || typeof (onError ?? onPosition) !== 'function') return apply(native, self, args);
    const answer = new NativePromise((resolve, reject) => apply(native, self, [resolve, reject, options]));
    inTurn('geolocation', answer).then(onPosition, (error) => onError?.(error));
  });
}
