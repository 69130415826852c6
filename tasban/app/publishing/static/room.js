// Carry a view's messages over the room's websocket. This follows the scripts in ui/static.

const TAKEN_OVER = 4001;
const WHICH_PUPIL = 4002;
const NOT_ALLOWED = 4003;
const LOOK_MS = 2000;
const QUIET_LOOKS = 6; // Before a link with nothing to say is asked whether it lives.
const SILENT_LOOKS = 4; // Before one that does not answer counts as lost.
const MANY_FAILURES = 5; // Before a lost link is more than a hiccup.

const site = JSON.parse(document.getElementById("tasban-site").textContent);
const status = document.getElementById("tasban-status");
const cells = document.getElementById("tasban-cells");
const place = cells.querySelector("[data-room]") ?? cells.appendChild(document.createElement("div"));
const Socket = WebSocket; // A dashboard beside the lesson takes that name for itself.
let socket, onReply, onRelink, trouble, retry, dashboard;
let unsent = null; // The request that waits for the link to open.
let isAsking = false; // A reply is due.
let quiet = 0; // Looks since the last message.
let silent = 0; // Looks since an answer was due.
let buffered = 0; // Bytes that were still to be sent at the last look.
let failures = 0; // Links lost in a row.

// Shows some words in the banner, or hides it if there are none.
function say(words) {
  status.hidden = !words;
  status.className = words ? "tb-banner" : "";
  if (words) status.textContent = words;
}

// Acts on a message: a refusal, this tab's pupil, word that a kernel is needed too, or the view's frame.
function hear({ data }) {
  quiet = silent = 0;
  if (data === "pong") return;
  const message = JSON.parse(data);
  if (message.trouble) trouble = message.trouble;
  else if (message.pupil) setPupil(message.pupil);
  else if (message.kernel) dashboard ??= loadScript(site.room.dashboard);
  else {
    if (message.id) isAsking = false;
    if (failures || !status.className) say(null);
    [failures, trouble] = [0, null];
    onReply(message);
  }
}

// Opens the websocket, and sends any request that waited for it.
function connect() {
  clearTimeout(retry);
  quiet = silent = 0;
  socket = new Socket(`${location.origin.replace("http", "ws")}${withPupil(site.room.socket)}`);
  socket.onopen = () => {
    if (unsent) socket.send(unsent);
    unsent = null;
  };
  socket.onmessage = hear;
  socket.onclose = lose;
}

// Gives up the link, and makes another unless the server's code says not to.
// The page stays as it is, and the taps that got no reply are sent again over the new link.
function lose({ code } = {}) {
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  socket = null;
  if (code === TAKEN_OVER) return say(site.words.elsewhere);
  if (code === WHICH_PUPIL) return location.replace(site.room.join);
  if (code === NOT_ALLOWED) return location.reload();
  failures += 1;
  onRelink();
  // The pauses differ, so that a whole class does not come back in the same instant.
  const pauseMs = Math.min(failures, 5) * (200 + 500 * Math.random());
  retry = setTimeout(() => {
    say(trouble ?? site.words[failures > MANY_FAILURES ? "gone" : "lost"]);
    connect();
  }, pauseMs);
  if (trouble) say(trouble);
}

// Runs every few seconds. It pings a link that is quiet, and gives up one that stays silent.
function look() {
  if (!socket || document.hidden) return;
  if (socket.bufferedAmount < buffered) silent = 0; // A file is on its way.
  buffered = socket.bufferedAmount;
  if (!isAsking && ++quiet < QUIET_LOOKS) return;
  if (++silent > SILENT_LOOKS) lose();
  else if (socket.readyState === Socket.OPEN) socket.send("ping");
}

// Checks the link at once. A phone that was locked, or off the Wi-Fi, may have missed something.
function doubt() {
  quiet = QUIET_LOOKS;
  look();
}

takePupilFromAddress();
connect();
setInterval(look, LOOK_MS);
addEventListener("online", doubt);
document.addEventListener("visibilitychange", doubt);
addEventListener("pageshow", (event) => event.persisted && location.reload());
window.tasbanAddressTaken = true;
window.tasbanRoom = place;
mount(place, {
  frame: site.room.frame,
  published: true,
  linkTo: (href) => site.base + href,
  plotly: () => site.plotly,
  shown: fitWall,
  send(request, upload) {
    const message = upload ? new Blob([JSON.stringify(request), "\n", upload]) : JSON.stringify(request);
    isAsking = true;
    if (socket?.readyState === Socket.OPEN) socket.send(message);
    else unsent = message;
  },
  listen(listener, relink) {
    [onReply, onRelink] = [listener, relink];
    return () => {};
  },
});
