// Start the worker that runs Python, and fetch the parts that it asks for. WORKER is its source.

// Runs one request on the store of packs that this browser has compiled. Resolves to its result, or to null.
function compiledParts(mode, makeRequest) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("tasban-bytecode", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("parts");
    opening.onerror = reject;
    opening.onsuccess = () => {
      const request = makeRequest(opening.result.transaction("parts", mode).objectStore("parts"));
      Object.assign(request.transaction, { oncomplete: () => resolve(request.result), onabort: reject });
    };
  }).catch(() => null); // A private window may have no storage.
}

// Fetches a part, from the offline cache if it is there. `onChunk` hears each chunk's size. Resolves to
// the bytes, and to `keep`, which puts them in that cache once the caller has checked them.
async function download(file, cacheName, onChunk) {
  const cache = cacheName && (await window.caches?.open(`tasban:${new URL(".", location)}:${cacheName}`).catch(() => null));
  const cached = cache && (await caches.match(file));
  const response = cached || (await fetch(file));
  if (!response.ok) throw new Error(`${file}: ${response.status}`);
  const chunks = [];
  for (let reader = response.body.getReader(), read; !(read = await reader.read()).done; ) {
    chunks.push(read.value);
    onChunk(read.value.length);
  }
  const whole = new Blob(chunks);
  function keep() {
    if (cache && !cached) cache.put(file, new Response(whole)).catch(() => {});
  }
  return { bytes: await whole.arrayBuffer(), keep };
}

// Decodes what ascii85.py wrote: five digits in base 85, from "!" up, for each four bytes.
function fromAscii85(text, size) {
  const [FIRST_DIGIT, STAND_IN, LESS_THAN] = new TextEncoder().encode("!~<");
  const codes = new TextEncoder().encode(text);
  const bytes = new DataView(new ArrayBuffer(Math.floor(codes.length / 5) * 4));
  for (let from = 0, to = 0; to < bytes.byteLength; to += 4) {
    let number = 0;
    for (const end = from + 5; from < end; from++) {
      const code = codes[from] === STAND_IN ? LESS_THAN : codes[from];
      number = number * 85 + code - FIRST_DIGIT;
    }
    bytes.setUint32(to, number);
  }
  return bytes.buffer.slice(0, size);
}

// Reads a part that is inside the page. The parts come last, and may still be on their way from the disk.
async function readEmbedded(kind, size) {
  if (document.readyState === "loading") await new Promise((done) => addEventListener("DOMContentLoaded", done));
  return { bytes: fromAscii85(document.getElementById(`tasban-${kind}`).textContent, size) };
}

// Starts the worker, and returns the functions that talk to it. `parts` has each part's name, file, size
// and isSource. `onProgress` hears how much of the start is done, from 0 to 1.
function python({ parts, cache }, onProgress) {
  const worker = new Worker(URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" })));
  const unanswered = new Map();
  const bytesReceived = {};
  let kindsToStart = [];
  let bootStage = 0;
  let markDownloaded;
  const downloaded = new Promise((resolve) => (markDownloaded = resolve));

  function reportProgress() {
    let [received, total] = [0, 0];
    for (const kind of kindsToStart) {
      received += Math.min(bytesReceived[kind] ?? 0, parts[kind].size);
      total += parts[kind].size;
    }
    if (received === total) markDownloaded();
    onProgress((0.6 * received) / total + 0.4 * bootStage);
  }

  // Resolves to a part as the export has it, from its file or from inside the page.
  async function fetchPart(kind) {
    const { name, file, size } = parts[kind];
    function onChunk(length) {
      bytesReceived[kind] += length;
      reportProgress();
    }
    const { bytes, keep } = await (file ? download(file, cache, onChunk) : readEmbedded(kind, size));
    // A school's log-in page may answer in a file's place, and a link may break off.
    if (bytes.byteLength !== size) throw new Error(`${name} is not whole`);
    keep?.();
    return bytes;
  }

  // Resolves to a gzipped part: the one that this browser compiled at an earlier visit, if there is one.
  async function bytesOf(kind) {
    const part = parts[kind];
    const compiled = part.isSource && (await compiledParts("readonly", (store) => store.get(kind)));
    bytesReceived[kind] = 0;
    const bytes = compiled?.name === part.name ? compiled.bytes : await fetchPart(kind);
    bytesReceived[kind] = part.size;
    reportProgress();
    return bytes;
  }

  // The worker wants a part, or has reached a stage of its start, or answers a call.
  worker.onmessage = ({ data }) => {
    if (data.wants) {
      bytesOf(data.wants).then(
        (bytes) => worker.postMessage({ kind: data.wants, bytes }, [bytes]),
        () => worker.postMessage({ kind: data.wants }),
      );
    } else if (data.stage) {
      bootStage = data.stage;
      reportProgress();
    } else {
      const { resolve, reject } = unanswered.get(data.id);
      unanswered.delete(data.id);
      if (data.failed) reject(new Error(data.failed));
      else resolve(data.done);
    }
  };
  worker.onerror = ({ message }) => unanswered.forEach(({ reject }) => reject(new Error(message)));

  let lastId = 0;
  // Calls the worker's `boot`, `call` or `compile`, and resolves to its result.
  function ask(name, ...given) {
    return new Promise((resolve, reject) => {
      const id = ++lastId;
      unanswered.set(id, { resolve, reject });
      worker.postMessage({ id, name, given });
    });
  }

  return {
    ask,
    bytesOf,
    downloaded,
    end: () => worker.terminate(),
    boot(kinds) {
      kindsToStart = ["loader", "glue", "wasm", "stdlib", ...kinds];
      return ask("boot", kinds);
    },
    // Compiles the modules that this visit has used, and stores them for the next.
    async keepBytecode() {
      for (const [kind, { name, isSource }] of Object.entries(parts)) {
        const bytes = isSource && (await ask("compile", kind, true));
        if (bytes) await compiledParts("readwrite", (store) => store.put({ name, bytes }, kind));
      }
    },
  };
}
