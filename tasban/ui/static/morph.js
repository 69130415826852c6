// Update a DOM tree in place to match another, so that focus, typing and charts survive a redraw.

// Nodes with the same identity are updated in place; any other is replaced.
function identity(node) {
  return node.nodeType === Node.ELEMENT_NODE
    ? `${node.tagName} ${node.dataset.key ?? ""}`
    : node.nodeName;
}

function morphAttributes(old, fresh) {
  const keepsOpen = old.tagName === "DETAILS" && !old.hasAttribute("name");
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !(keepsOpen && name === "open")) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    old.setAttribute(name, value);
    if (name === "value" && !old.isDragged) old.value = value;
  }
}

// Make the children of `old` match those of `fresh`. A chart's contents are plotly's, and are left alone.
function morph(old, fresh) {
  let at = old.firstChild;
  for (const wanted of [...fresh.childNodes]) {
    let match = at;
    while (match && identity(match) !== identity(wanted)) match = match.nextSibling;
    if (!match) {
      old.insertBefore(wanted, at);
      continue;
    }
    while (at !== match) {
      at = at.nextSibling;
      at.previousSibling.remove();
    }
    at = match.nextSibling;
    if (match.nodeType !== Node.ELEMENT_NODE) {
      if (match.data !== wanted.data) match.data = wanted.data;
    } else if (match.dataset.chart) {
      match.setAttribute("aria-label", wanted.getAttribute("aria-label"));
    } else if (!match.isEqualNode(wanted)) {
      morphAttributes(match, wanted);
      morph(match, wanted);
    }
  }
  while (at) {
    const next = at.nextSibling;
    at.remove();
    at = next;
  }
}
