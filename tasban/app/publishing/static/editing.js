// Waits for JupyterLab, and goes there. A form may not lead to another port.

(async () => {
  const [waiting, trouble, again] = ["waiting", "trouble", "again"].map((id) => document.getElementById(id));
  const answer = await fetch(document.forms[0].dataset.ask, { method: "POST" })
    .then((response) => response.json())
    .catch(() => ({ trouble: trouble.dataset.lost }));
  if (answer.url) return location.replace(answer.url);
  waiting.remove();
  trouble.style.display = again.style.display = "";
  trouble.textContent = answer.trouble;
})();
