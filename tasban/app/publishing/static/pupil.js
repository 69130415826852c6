// Which pupil of a class this tab is. All tabs share the cookies, so each must remember its own.
// This follows storage.js.

const pupilsKey = () => `pupil:${site.base}`;

function setPupil(name) {
  window.tasbanPupil = name; // For a browser without storage, and for a dashboard beside the lesson.
  remember(pupilsKey(), name);
}

// The join page names the pupil after "#". That leaves the address, so that Back cannot bring it.
function takePupilFromAddress() {
  const [, name] = location.hash.match(/^#pupil=(\w+)$/) ?? [];
  if (!name) return;
  setPupil(name);
  history.replaceState(null, "", location.pathname + location.search);
}

// Adds this tab's pupil to an address that has a query, if the tab has a pupil.
function withPupil(url) {
  const name = window.tasbanPupil ?? recall(pupilsKey());
  return name ? `${url}&pupil=${name}` : url;
}
