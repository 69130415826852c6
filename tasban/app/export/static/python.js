// Start the worker that runs Python, and fetch the parts that it asks for. WORKER is its source.

function compiledParts(mode, use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("tasban-bytecode", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("parts");
    opening.onerror = reject;
    opening.onsuccess = () => {
      const asked = use(opening.result.transaction("parts", mode).objectStore("parts"));
      Object.assign(asked.transaction, { oncomplete: () => resolve(asked.result), onabort: reject });
    };
  }).catch(() => null); // A private window may have no storage.
}

async function download({ file }, cacheName, heard) {
  const cache = cacheName && (await window.caches?.open(`tasban:${new URL(".", location)}:${cacheName}`).catch(() => null));
  const kept = cache && (await caches.match(file));
  const response = kept || (await fetch(file));
  if (!response.ok) throw new Error(`${file}: ${response.status}`);
  const chunks = [];
  for (let reader = response.body.getReader(), read; !(read = await reader.read()).done; ) {
    chunks.push(read.value);
    heard(read.value.length);
  }
  const whole = new Blob(chunks);
  return [await whole.arrayBuffer(), () => !kept && cache && cache.put(file, new Response(whole)).catch(() => {})];
}

// In one file, the parts follow the page, and may still be on their way from the disk.
async function embedded(kind) {
  if (document.readyState === "loading") await new Promise((done) => addEventListener("DOMContentLoaded", done));
  const text = atob(document.getElementById(`tasban-${kind}`).textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return [bytes.buffer];
}

// `parts` has each one's file, size and isSource. `told` hears of the share that is done.
function python({ parts, cache }, told) {
  const worker = new Worker(URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" })));
  const asked = new Map();
  const come = {};
  let needed = [];
  let stage = 0;
  let isDownloaded;
  const downloaded = new Promise((resolve) => (isDownloaded = resolve));

  function progress() {
    if (needed.every((kind) => come[kind] >= parts[kind].size)) isDownloaded();
    const share = (of) => needed.reduce((sum, kind) => sum + of(kind), 0);
    told((0.6 * share((kind) => Math.min(come[kind] ?? 0, parts[kind].size))) / share((kind) => parts[kind].size) + 0.4 * stage);
  }

  async function bytesOf(kind) {
    const part = parts[kind];
    const compiled = part.isSource && (await compiledParts("readonly", (store) => store.get(kind)));
    come[kind] = 0;
    const [bytes, keep] =
      compiled?.name === part.name
        ? [compiled.bytes]
        : await (part.file ? download(part, cache, (size) => progress((come[kind] += size))) : embedded(kind));
    // A school's log-in page may answer in a file's place, and a link may break off.
    if (compiled?.name !== part.name && bytes.byteLength !== part.size) throw new Error(`${part.name} is not whole`);
    keep?.();
    progress((come[kind] = part.size));
    return bytes;
  }

  worker.onmessage = ({ data }) => {
    if (data.wants) {
      bytesOf(data.wants).then(
        (bytes) => worker.postMessage({ kind: data.wants, bytes }, [bytes]),
        () => worker.postMessage({ kind: data.wants }),
      );
    } else if (data.stage) progress((stage = data.stage));
    else {
      const { resolve, reject } = asked.get(data.id);
      asked.delete(data.id);
      data.failed ? reject(new Error(data.failed)) : resolve(data.done);
    }
  };
  worker.onerror = ({ message }) => asked.forEach(({ reject }) => reject(new Error(message)));

  let count = 0;
  const ask = (name, ...given) =>
    new Promise((resolve, reject) => {
      asked.set(++count, { resolve, reject });
      worker.postMessage({ id: count, name, given });
    });

  return {
    ask,
    bytesOf,
    downloaded,
    end: () => worker.terminate(),
    boot(kinds) {
      needed = ["loader", "glue", "wasm", "stdlib", ...kinds];
      return ask("boot", kinds);
    },
    async keepBytecode() {
      for (const [kind, { name, isSource }] of Object.entries(parts)) {
        const bytes = isSource && (await ask("compile", kind, true));
        if (bytes) await compiledParts("readwrite", (store) => store.put({ name, bytes }, kind));
      }
    },
  };
}
