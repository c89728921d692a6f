// Makes every address in a snapshot lead to what was stored with it, or nowhere.

const NOWHERE = "data:,";
const CSS_ESCAPE = String.raw`\\(?:[\da-f]{1,6}\s?|[^])`;
const CSS_STRING = String.raw`"[^"\\\n]*(?:${CSS_ESCAPE}[^"\\\n]*)*"?|'[^'\\\n]*(?:${CSS_ESCAPE}[^'\\\n]*)*'?`;
/** A comment, a string, or a name, which may be a function's or an at-rule's and may be spelled with escapes. */
const CSS_TOKEN = new RegExp(String.raw`/\*[^]*?(?:\*/|$)|${CSS_STRING}|(@?(?:[\w\-\x80-\uffff]|${CSS_ESCAPE})+\(?)`, "gi");
/** What follows `url(`. */
const CSS_ADDRESS = new RegExp(String.raw`\s*(?:(${CSS_STRING})\s*|([^)\\]*(?:\\[^][^)\\]*)*))\)?`, "iy");
/** What follows `image-set(`, if it has no bare string or variable, which would be taken for an address. */
const PLAIN_IMAGE_SET = /(?:url\("[^"\\\n]*"\)|type\("[\w/+]*"\)|[\s\d.,xdpi])*\)/y;
/** What follows `@namespace`, whose address is only a name. */
const CSS_NAMESPACE = /(\s+(?:\w+\s+)?)url\(("[\w:/.]*")\)/y;

/** @type {Map<string, string>} the address in this frame of each stored picture and font, by its key */
const assetAddresses = new Map();

/** @param {string} address @returns {{key: string, fragment: string} | undefined} */
function storedAsset(address) {
  const [, key, fragment = ""] = /^troupe-asset:([\da-f]{16})(#.*)?$/.exec(address) ?? [];
  return key ? { key, fragment } : undefined;
}

/** @param {string} address of a picture or a font @returns {string | undefined} one that needs no network */
function offlineAddress(address) {
  const stored = storedAsset(address);
  if (stored && assetAddresses.has(stored.key)) return assetAddresses.get(stored.key) + stored.fragment;
  return /^data:(image|font|application)\//i.test(address) ? address : undefined;
}

/** @param {string} text */
function unescapeCss(text) {
  return text.replace(/\\(?:([\da-f]{1,6})\s?|\n|([^]))/gi, (_, code, plain) =>
    code ? String.fromCodePoint(Math.min(parseInt(code, 16), 0x10ffff)) : (plain ?? ""),
  );
}

/** @param {string} address @returns {string} */
function cssUrl(address) {
  const safe = address.startsWith("#") ? address : (offlineAddress(address) ?? NOWHERE);
  return `url("${safe.replace(/["\\\p{Cc}]/gu, (sign) => `\\${sign.charCodeAt(0).toString(16)} `)}")`;
}

/** @param {string} source a style sheet, or the value of an attribute @returns {string} with nothing left that would load */
function offlineCss(source) {
  const css = source.replace(/\r\n?|\f/g, "\n");
  let [made, copied] = ["", 0];
  const following = (/** @type {RegExp} */ pattern) => {
    pattern.lastIndex = CSS_TOKEN.lastIndex;
    return pattern.exec(css);
  };
  CSS_TOKEN.lastIndex = 0;
  for (let token; (token = CSS_TOKEN.exec(css)); ) {
    const name = unescapeCss(token[1] ?? "").toLowerCase();
    let replacement, rest;
    // By their ends, since `<!--url(` is an address too.
    if (name.endsWith("url(") && (rest = following(CSS_ADDRESS))) {
      replacement = cssUrl(unescapeCss(rest[1]?.slice(1, -1) ?? rest[2].trim()));
    } else if (name === "@namespace" && (rest = following(CSS_NAMESPACE))) {
      replacement = `@namespace${rest[1]}${rest[2]}`;
    } else if (name === "@import") {
      replacement = "@left-out";
    } else if (/(src|image)\($/.test(name) || (name.endsWith("image-set(") && !following(PLAIN_IMAGE_SET))) {
      replacement = "left-out(";
    } else continue;
    made += css.slice(copied, token.index) + replacement;
    copied = CSS_TOKEN.lastIndex += rest?.[0].length ?? 0;
  }
  return made + css.slice(copied);
}
