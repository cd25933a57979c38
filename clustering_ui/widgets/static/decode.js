// Reads what `figures/figure.py` encodes.

const TYPES = {
  u1: Uint8Array,
  u2: Uint16Array,
  i4: Int32Array,
  f4: Float32Array,
  f8: Float64Array,
};

function fromBase64(encoded) {
  const text = atob(encoded);
  const raw = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) raw[i] = text.charCodeAt(i);
  return raw;
}

function unpack({ dtype, shape, bytes }) {
  const flat = new TYPES[dtype](fromBase64(bytes).buffer);
  if (shape.length === 1) return flat;
  const width = flat.length / shape[0];
  return Array.from(
    { length: shape[0] },
    (_, row) => flat.subarray(row * width, (row + 1) * width),
  );
}

/** A `decode` that keeps unchanged arrays identical, which lets Plotly skip their traces. */
export function decoder() {
  let known = new Map();
  return (encoded) => {
    const { arrays: packed, value } = JSON.parse(encoded);
    const names = packed.map((array) => `${array.dtype}${array.shape}${array.bytes}`);
    const arrays = packed.map((array, i) => array.list ?? known.get(names[i]) ?? unpack(array));
    known = new Map(names.map((name, i) => [name, arrays[i]]));
    return { value, resolve: resolver(arrays) };
  };
}

/** `source[groups == group]`, several times faster than `filter` on a typed array. */
function pick(source, groups, group) {
  const picked = new source.constructor(source.length);
  let count = 0;
  for (let i = 0; i < source.length; i++) if (groups[i] === group) picked[count++] = source[i];
  return picked.slice(0, count);
}

/** Fills in the references in any part of a decoded value. */
function resolver(arrays) {
  const resolve = (item) => {
    if (item === null || typeof item !== "object") return item;
    if (Array.isArray(item)) return item.map(resolve);
    if ("$array" in item) return arrays[item.$array];
    if ("$pick" in item) {
      const [source, groups, group] = item.$pick;
      return pick(arrays[source], arrays[groups], group);
    }
    return Object.fromEntries(Object.entries(item).map(([name, part]) => [name, resolve(part)]));
  };
  return resolve;
}

/** Reads what `figures/story.py` deflates. */
export function inflate(encoded) {
  const stream = new Blob([fromBase64(encoded)]).stream();
  return new Response(stream.pipeThrough(new DecompressionStream("deflate"))).text();
}
