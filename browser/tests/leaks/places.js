// For each place where a test can leave something: how to leave it, and whether it is there. Where leaving it takes a
// step of Troupe's, or the page's address, the first is null.

const text = async (url, options) => (await fetch(url, options)).text();
const sent = async (path = '/headers') => JSON.parse(await text(path));
const sendsCookie = async (name) => ((await sent()).cookie ?? '').includes(`${name}=`);
const holdsLock = async (name) => (await navigator.locks.query()).held.some((lock) => lock.name === name);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const otherSite = `http://localhost:${location.port}`;

async function until(holds) {
  while (!(await holds())) await pause(10);
}

/** Whether `holds` comes true within half a second. */
async function soon(holds) {
  for (let tries = 0; tries < 10; tries++) {
    if (await holds()) return true;
    await pause(50);
  }
  return false;
}

/** Who the script was first loaded for. */
const load = (src) => new Promise((resolve) => {
  document.body.append(Object.assign(document.createElement('script'), { src, onload: () => resolve(window.loadedFor) }));
});

const isWorkerOld = (options) => new Promise((resolve) => {
  new SharedWorker('/worker.js', options).port.onmessage = (event) => resolve(event.data > 1);
});

const frameHadStorage = () => new Promise((resolve) => {
  onmessage = (event) => resolve(event.data);
  document.body.append(Object.assign(document.createElement('iframe'), { src: `${otherSite}/frame` }));
});

const passesPreflight = () =>
  fetch(`${otherSite}/guarded`, { headers: { 'x-a': '1' }, referrerPolicy: 'unsafe-url' }).then(() => true, () => false);

function writeOnLeaving() {
  setInterval(() => (localStorage.late = 1), 1);
  onbeforeunload = (event) => event.preventDefault();
  onpagehide = () => {
    sessionStorage.late = localStorage.late = document.cookie = 'left=1';
    navigator.sendBeacon('/late');
  };
  fetchLater('/late', { method: 'POST' });
  fetchLater('/late');
}

const logIn = () => new Promise((resolve) => {
  const request = Object.assign(new XMLHttpRequest(), { onloadend: resolve });
  request.open('GET', '/login/ask', true, 'user', 'password');
  request.send();
});

const places = {
  'cookie': [() => text('/cookies'), () => sendsCookie('plain')],
  'partitioned cookie': [() => text('/cookies'), () => sendsCookie('partitioned')],
  'cookie of a redirect': [null, () => location.search.includes('returning')],
  'local storage': [() => (localStorage.a = 1), () => localStorage.length],
  'storage of the only origin': [() => (localStorage.b = sessionStorage.b = 1), () => localStorage.b || sessionStorage.b],
  'session storage': [() => (sessionStorage.a = 1), () => sessionStorage.length],
  'IndexedDB': [() => new Promise((resolve) => (indexedDB.open('a').onsuccess = resolve)), async () => (await indexedDB.databases()).length],
  'Cache Storage': [() => caches.open('a'), async () => (await caches.keys()).length],
  'private files': [
    async () => (await navigator.storage.getDirectory()).getFileHandle('a', { create: true }),
    async () => (await Array.fromAsync((await navigator.storage.getDirectory()).keys())).length,
  ],
  'bucket': [() => navigator.storageBuckets.open('a'), async () => (await navigator.storageBuckets.keys()).length],
  'lock': [() => new Promise((resolve) => navigator.locks.request('a', () => new Promise(() => resolve()))), () => holdsLock('a')],
  'shared worker': [isWorkerOld, isWorkerOld],
  'window bounds': [() => (resizeTo(300, 300), moveTo(50, 50), soon(() => screenX === 50)), () => soon(() => outerWidth === 300 || screenX === 50)],
  'window.name': [() => (window.name = 'a'), () => window.name],
  // A new tab has its blank page and this one.
  'history': [() => history.pushState(null, '', '#a'), () => history.length !== 2],
  'referrer': [null, () => document.referrer],
  'pointer': [null, () => soon(() => window.wasEntered)],
  'cached response': [() => text('/cached'), async () => (await text('/cached')) === 'A'],
  'cached script': [() => load('/personal.js'), async () => (await load('/personal.js')) === 'A'],
  'public script': [() => load('/public.js'), async () => (await load('/public.js')) === 'A'],
  'ETag': [() => text('/tagged'), () => text('/tagged')],
  'permanent redirect': [() => text('/moved'), async () => (await fetch('/moved')).url.endsWith('A')],
  'preflight': [passesPreflight, passesPreflight],
  'HSTS': [null, () => location.protocol === 'https:'],
  'open connection': [
    () => (fetch('/hold', { keepalive: true }).catch(() => {}), until(async () => (await text('/is-held')) === 'true')),
    () => text('/release').then(() => soon(() => sendsCookie('late'))),
  ],
  'last words': [writeOnLeaving, async () => localStorage.late || sessionStorage.late || document.cookie.includes('left') || (await text('/was-late')) === 'true'],
  'clipboard': [() => navigator.clipboard.writeText('a'), () => navigator.clipboard.readText()],
  'interception': [null, () => false],
  'permission': [null, async () => (await navigator.permissions.query({ name: 'geolocation' })).state === 'granted'],
  'colour scheme': [null, () => matchMedia('(prefers-color-scheme: dark)').matches],
  'window size': [null, () => innerWidth !== 1280],
  'offline': [null, () => !navigator.onLine],
  'clock': [null, () => new Date().getFullYear() === 2001],
  'mock': [null, async () => (await text('/mocked')) === 'mocked'],

  'service worker': [() => navigator.serviceWorker.register('/worker.js').then(() => navigator.serviceWorker.ready), () => navigator.serviceWorker.getRegistration()],
  'lasting worker': [() => isWorkerOld({ extendedLifetime: true }), () => isWorkerOld({ extendedLifetime: true })],
  'popup': [() => (open('/popup'), until(() => holdsLock('popup'))), () => holdsLock('popup')],
  'storage of a frame': [frameHadStorage, frameHadStorage],
  'HTTP login': [logIn, async () => (await sent('/login/headers')).authorization],
  'client hints': [null, async () => (await sent())['device-memory']],
  'download': [null, () => false],
  'delayed request': [() => void fetch('/delayed', { keepalive: true }).catch(() => {}), () => false],
};

// oxlint-disable-next-line no-unused-vars
async function leave(names) {
  for (const name of names) await places[name][0]?.();
  return [];
}

// oxlint-disable-next-line no-unused-vars
async function find(names) {
  const found = await Promise.all(names.map(async (name) => (await places[name][1]()) && name));
  return found.filter(Boolean);
}
