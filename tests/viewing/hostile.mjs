// A page and a snapshot that try every way to run a script, to load something from `trap`, and to leave.

import { gzipSync } from 'node:zlib';

const RUN = 'window.ran = true';

export const hostileCss = (trap) => String.raw`
  @import url("${trap}/import"); @\69mport "${trap}/escaped-import";
  @font-face { font-family: spy; src: url(${trap}/font) }
  h1 { font-family: spy; color: rgb(1, 2, 3); background: url(${trap}/plain); cursor: url('${trap}/cursor'), auto }
  h1::before { content: U\52L( ${trap}/escaped ) }
  h1::after { content: ""; --far: "${trap}/variable"; background: image-set(var(--far) 1x) }
  a { background: -webkit-image-set("${trap}/set" 1x); border-image: url("/relative") }
  button { --a: url(it"s); --b: 0 }
  body { background: /* " */ url(${trap}/after-comment) }`;

/** Each is a tag, its attributes and its children. */
const hostileTree = (trap) => [
  ['h1', { onclick: RUN, onmouseover: RUN }, 'Hostile'],
  ['a', { href: `${trap}/link`, ping: `${trap}/ping`, target: '_top' }, 'Leave'],
  ['a', { href: `javascript:${RUN}` }, 'Run'],
  ['form', { action: `${trap}/form`, method: 'post', name: 'createElement' },
    ['input', { name: 'appendChild', autofocus: '', onfocus: RUN }],
    ['input', { name: 'parentNode', type: 'image', src: `${trap}/input`, alt: 'Go' }],
    ['button', { formaction: '/v1/threads' }, 'Send']],
  ['script', {}, RUN],
  ['script', { src: `${trap}/script` }],
  ['style', {}, `* { background: url(${trap}/text-of-style) }`],
  ['img', { src: `${trap}/img`, srcset: `${trap}/srcset 1x`, onerror: RUN, name: 'documentElement' }],
  ['picture', {}, ['source', { srcset: `${trap}/source` }], ['img', { SRC: `${trap}/capitals` }]],
  ['p', { style: `background: url(${trap}/style)` }, 'Styled'],
  ['table', { background: `${trap}/table` }, ['tr', {}, ['td', {}, 'Cell']]],
  ...['stylesheet', 'prefetch', 'preconnect', 'preload', 'icon'].map((rel) => ['link', { rel, as: 'image', href: `${trap}/${rel}` }]),
  ['meta', { 'http-equiv': 'refresh', content: `600;url=${trap}/refresh` }],
  ['iframe', { src: `${trap}/frame` }],
  ['iframe', { srcdoc: `<img src='${trap}/srcdoc'>` }],
  ['object', { data: `${trap}/object` }],
  ['video', { src: `${trap}/video`, poster: `${trap}/poster`, autoplay: '' }, ['track', { src: `${trap}/track`, default: '' }]],
  ['svg', { onload: RUN },
    ['use', { href: `${trap}/use#a` }],
    ['image', { 'xlink:href': `${trap}/image`, width: '9', height: '9' }, ['set', { attributeName: 'href', to: `${trap}/animated` }]],
    ['rect', { width: '9', height: '9', mask: `url(${trap}/mask)`, fill: `url(${trap}/fill#a)` }],
    ['filter', {}, ['feImage', { href: `${trap}/filter` }]]],
  ['embed', { src: `${trap}/embed` }],
];

export function hostileMarkup(trap) {
  const markup = (node) => {
    if (typeof node === 'string') return node;
    const [tag, attributes, ...children] = node;
    return `<${tag}${Object.entries(attributes).map(([name, value]) => ` ${name}="${value}"`).join('')}>${children.map(markup).join('')}</${tag}>`;
  };
  return `<style>${hostileCss(trap)}</style>${hostileTree(trap).map(markup).join('')}`;
}

/** The blobs, by id, of a step's trace as no taker would store it. The step's own is `step`. */
export function forgedTrace(trap) {
  const flat = (node, d, n) => {
    if (typeof node === 'string') return [{ d, x: node }];
    const [t, attributes, ...children] = node;
    const own = t === 'svg' ? t : n;
    return [{ d, t, n: own, a: Object.entries(attributes) }, ...children.flatMap((child) => flat(child, d + 1, own))];
  };
  const nodes = [
    { d: 0, t: 'html', sheets: ['sheet'] },
    { d: 1, t: 'base', a: [['href', trap]] },
    { d: 1, t: 'meta', a: [['http-equiv', 'refresh'], ['content', `0;url=${trap}/refresh`]] },
    { d: 1, t: 'style', sheets: ['sheet', '../sheet'] },
    ...flat(['body', { onload: RUN, background: `${trap}/body` }, ...hostileTree(trap)], 1),
    { d: 2, t: 'img', a: [['src', 'troupe-asset:0000000000000001']] },
    { d: 2, t: 'svg', n: 'svg' },
    { d: 3, t: 'use', n: 'svg', a: [['href', 'troupe-asset:0000000000000001#icon']] },
    { d: 2, t: 'iframe', frame: 0 },
    ...Array.from({ length: 20_000 }, (_, below) => ({ d: 2 + below, t: 'div' })),
  ];
  const markup = `<img src=x onerror="${RUN}">`;
  const blobs = {
    step: { v: 1, after: 'page', requests: [{ method: markup, url: `${trap}/request\u202e`, failure: markup }], console: [{ level: markup, text: markup }], left_out: [markup] },
    page: { v: 1, documents: [{ url: markup, width: 800, height: 900, quirks: true, nodes }], assets: { '0000000000000001': { blob: 'picture', media_type: 'image/svg+xml' } } },
    sheet: hostileCss(trap),
    picture: `<svg xmlns="http://www.w3.org/2000/svg"><g id="icon"><script>${RUN}</script><image href="${trap}/in-picture" width="9" height="9"/></g></svg>`,
  };
  return new Map(Object.entries(blobs).map(([id, blob]) => [id, gzipSync(typeof blob === 'string' ? blob : JSON.stringify(blob))]));
}
