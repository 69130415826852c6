// The browser's half of protocol.py: one request at a time, and no tap forgotten before its reply.

const MOST_WAITING = 100;
const MOST_SENDS = 5;

// Over plain HTTP, browsers withhold crypto.randomUUID.
function newId() {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(36)).join("");
}

// Say whether a tap means the same on two frames. While a search runs, their numbers may differ.
function isAlike(one, other) {
  const isSearching = one.wake === 0 || other.wake === 0;
  return one.tab === other.tab && (isSearching || one.html === other.html);
}

class Link {
  waiting = []; // Taps without a reply, oldest first.
  arrived = false;
  ahead = null; // The frame that was drawn ahead for this browser, until the view itself has answered.
  seen = ""; // The stored work as the view knows it.

  // The page is told of each reply, of trouble, and when it starts or stops waiting.
  constructor(host, page) {
    Object.assign(this, { host, page, frame: host.frame });
    this.tabKey = host.published && `tab:${location.pathname}`;
    const hear = (reply) => {
      if (reply.id && reply.id === this.asked?.id) this.asked.resolve(reply);
      else if (reply.frame && (this.arrived || host.isPiece)) this.take({ frame: reply.frame });
    };
    this.stopListening = host.listen(hear, () => this.relink());
    // Such a frame is like one from before a lost link: taps go on from it, after any from before a reload.
    if (host.isForThisBrowser) this.recallWaiting(this.frame);
    this.ahead = host.isForThisBrowser ? this.frame : null;
  }

  // The host has lost its link, and the next request will meet a new view.
  relink() {
    this.arrived = false;
    for (const tap of this.waiting) tap.late = true;
    this.asked?.resolve(null);
    this.run();
  }

  get busy() {
    return !this.arrived || this.waiting.length > 0;
  }

  get stored() {
    return storedWork(this.frame.store_key);
  }

  get saved() {
    return this.frame.store_key ? readStorage("localStorage", this.frame.store_key) : "";
  }

  get tapsKey() {
    return `taps:${location.pathname}:${this.frame.owner}`;
  }

  close() {
    this.closed = true;
    this.stopListening();
    clearTimeout(this.timer);
  }

  // Queue a tap, and say whether there was room for it.
  add(tap) {
    if (this.waiting.length >= MOST_WAITING) return false;
    this.waiting.push(Object.assign(tap, { id: newId(), sends: 0, late: !this.arrived, place: this.frame.place }));
    this.keepWaiting();
    this.run();
    return true;
  }

  // Write the unanswered taps to the tab's storage, so that they outlast a reload.
  keepWaiting() {
    const taps = this.waiting.map(({ id, name, fields, place, sends, upload }) => {
      return { id, name, fields, place, sends: upload ? MOST_SENDS : sends, late: true }; // No room for a file.
    });
    if (this.tabKey) remember(this.tapsKey, taps.length ? { address: this.frame.address, taps } : null);
  }

  // Queue again the taps from before a lost link or a reload, if this is still the same page and pupil.
  recallWaiting(earlier) {
    const held = this.hasArrived && { address: earlier.address, taps: this.waiting.splice(0) };
    const { address, taps = [] } = held || (this.tabKey && recall(this.tapsKey)) || {};
    const isSamePupil = !held || earlier.owner === this.frame.owner;
    const isSame = address === this.frame.address && isSamePupil && (!this.ahead || isAlike(this.ahead, this.frame));
    this.ahead = null;
    this.hasArrived = true;
    // One that has ended the link time after time would go on doing so.
    const sendable = taps.filter(({ sends }) => sends < MOST_SENDS && isSame);
    if (sendable.length < taps.length) this.page.trouble("dropped");
    this.waiting.unshift(...sendable);
    this.keepWaiting();
  }

  // Send a request. The promise gives its reply, or null if the link is lost first.
  ask(request, upload) {
    return new Promise((resolve) => {
      this.asked = { id: request.id, resolve };
      this.host.send(request, upload);
    });
  }

  // Send whatever is due, one request at a time: an arrival, then the taps, then a wake.
  async run() {
    if (this.running) return;
    this.running = true;
    try {
      while (!this.closed && (this.busy || this.isDue || this.stored !== this.seen)) {
        this.page.waiting();
        if (!this.arrived || this.stored !== this.seen) await this.arrive();
        else if (this.waiting.length) await this.deliver(this.waiting[0]);
        else await this.wake();
      }
    } finally {
      this.running = false;
      this.page.waiting();
    }
  }

  // Tell the view what this browser holds. If that changes meanwhile, `run` arrives again.
  async arrive() {
    this.seen = this.stored;
    const earlier = this.frame;
    const { published, lang } = this.host;
    const query = published ? location.search.slice(1) : lang ? `lang=${lang}` : null;
    const tab = (this.tabKey && recall(this.tabKey)) || "";
    const reply = await this.ask({ kind: "arrive", id: newId(), query, stored: this.seen, tab });
    if (!reply) return;
    this.frame = reply.frame;
    // A class's page learns only now where its work is kept, and must arrive with that.
    if (this.frame.store_key !== earlier.store_key || this.stored !== this.seen) return;
    if (!this.arrived) this.recallWaiting(earlier);
    this.arrived = true;
    this.take(reply);
  }

  async deliver(tap) {
    const { id, name, fields, place, late = false } = tap;
    tap.sends += 1;
    this.keepWaiting();
    const reply = await this.ask({ kind: "tap", id, name, fields, place, late }, tap.upload);
    if (!reply || this.stored !== this.seen) return; // Another tab was quicker. This tap goes on top of that.
    this.waiting.shift();
    this.take(reply, tap);
  }

  async wake() {
    const reply = await this.ask({ kind: "wake", id: newId() });
    this.isDue = false;
    if (reply && this.stored === this.seen) this.take(reply);
  }

  // Store and show a reply in one go, so that what is stored is never ahead of the waiting taps, or behind them.
  take(reply, tap) {
    const earlier = this.frame;
    if (this.tabKey && reply.frame && reply.frame.owner !== earlier.owner) remember(this.tapsKey, null);
    this.frame = reply.frame ?? earlier;
    const key = this.frame.store_key;
    const safe = !reply.set_aside || writeStorage("localStorage", `${key}:unreadable`, this.seen);
    if (key && reply.store) {
      this.isUnsaved = !storeWork(key, reply.store, safe);
      this.seen = this.stored;
    }
    this.isUnsaved ||= this.stored !== this.saved;
    if (this.tabKey) remember(this.tabKey, this.frame.tab);
    this.keepWaiting();
    this.page.replied(reply, tap);
    this.setTimer(Boolean(tap) || this.frame.wake !== earlier.wake);
  }

  // Arrange the next wake that the frame asks for. A running timer is kept, unless `afresh`.
  setTimer(afresh) {
    if (this.timer && !afresh) return;
    clearTimeout(this.timer);
    this.timer = null;
    this.isDue = false;
    if (this.frame.wake === null) return;
    this.timer = setTimeout(() => {
      this.timer = null;
      this.isDue = true;
      this.run();
    }, this.frame.wake);
  }
}
