// The site of the leak tests, and a proxy that leads every name to it. It prints its port and the digest of its key,
// and ends with its standard input. A page's address says `who` the test is and which `run` it belongs to.

const [crypto, fs, http, https, net] = ['crypto', 'fs', 'http', 'https', 'net'].map((name) => require(`node:${name}`));

const [key, cert] = process.argv.slice(2).map((path) => fs.readFileSync(path));
const [held, lateRuns] = [new Map(), new Set()];
const FOR_LONG = 'max-age=600';

function answer(request, response) {
  const url = new URL(request.url, 'http://any');
  const { who, run } = Object.fromEntries(new URL(request.headers.referer ?? url).searchParams);
  const send = (body, headers = {}, status = 200) => {
    const type = url.pathname.endsWith('.js') ? 'text/javascript' : 'text/html';
    response.writeHead(status, { 'content-type': type, 'cache-control': 'no-store', ...headers }).end(body);
  };
  // A page in a new process is told of a mouse in its corner, in a new context too.
  const page = '<!doctype html><script>onmouseover = (event) => (window.wasEntered ||= event.x > 0)</script><button>Here</button>';
  switch (url.pathname) {
    case '/hop': {
      const location = url.searchParams.get('to') + (request.headers.cookie ? '&returning' : '');
      return send('', { location, 'set-cookie': 'hop=1' }, 302);
    }
    case '/hints': return send(page, { 'accept-ch': 'device-memory' });
    case '/strict': return send(page, { 'strict-transport-security': FOR_LONG });
    case '/headers':
    case '/login/headers': return send(JSON.stringify(request.headers));
    case '/login/ask': return send('', { 'www-authenticate': 'Basic realm=a' }, request.headers.authorization ? 200 : 401);
    case '/cookies': return send('', { 'set-cookie': ['plain=1; HttpOnly', 'partitioned=1; Secure; SameSite=None; Partitioned'] });
    case '/cached': return send(who, { 'cache-control': FOR_LONG });
    case '/tagged': return send(request.headers['if-none-match'] ?? '', { 'cache-control': 'no-cache', etag: `"${who}"` });
    case '/moved': return send('', { 'cache-control': FOR_LONG, location: `/page?first=${who}` }, 301);
    case '/guarded': {
      const leave = { 'access-control-allow-headers': 'x-a', 'access-control-max-age': '600' };
      return send('', { 'access-control-allow-origin': '*', ...(who === 'A' ? leave : {}) });
    }
    case '/personal.js': return send(`window.loadedFor = '${who}'`, { 'cache-control': FOR_LONG });
    case '/public.js': return send(`window.loadedFor = '${who}'`, { 'cache-control': `public, ${FOR_LONG}` });
    case '/worker.js': return send('let count = 0; onconnect = (event) => event.ports[0].postMessage(++count)');
    case '/popup': return send("<script>navigator.locks.request('popup', () => new Promise(() => {}))</script>");
    case '/frame': return send("<script>const had = localStorage.a; localStorage.a = 1; parent.postMessage(!!had, '*')</script>");
    case '/hold': return held.set(run, () => send('', { 'set-cookie': 'late=1' }));
    case '/is-held': return send(String(held.has(run)));
    case '/release':
      held.get(run)?.();
      return send('');
    case '/late':
      lateRuns.add(run);
      return send('');
    case '/was-late': return send(String(lateRuns.has(run)));
    case '/file': return send('a', { 'content-disposition': 'attachment' });
    default: return send(page);
  }
}

const secure = https.createServer({ key, cert }, answer);
const plain = http.createServer(answer).on('connect', (_, client) => {
  const site = net.connect(secure.address().port, '127.0.0.1');
  client.write('HTTP/1.1 200 OK\r\n\r\n');
  client.on('error', () => site.destroy()).pipe(site).on('error', () => client.destroy()).pipe(client);
});
secure.listen(0, '127.0.0.1', () => plain.listen(0, '127.0.0.1', () => {
  const publicKey = new crypto.X509Certificate(cert).publicKey.export({ type: 'spki', format: 'der' });
  console.log(plain.address().port, crypto.createHash('sha256').update(publicKey).digest('base64'));
}));
process.stdin.on('end', () => process.exit()).resume();
