// Send each route's example, as edited, and show the reply.
for (const form of document.querySelectorAll("form[data-path]")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const shown = form.querySelector("[role=status]");
    shown.textContent = "Waiting…";
    try {
      const reply = await fetch(new URL(`.${form.dataset.path}`, location.origin + location.pathname), {
        method: form.dataset.method,
        headers: { "Content-Type": "application/json" },
        body: form.querySelector("textarea")?.value,
      });
      shown.textContent = `${reply.status} ${reply.statusText}\n${JSON.stringify(await reply.json(), null, 2)}`;
    } catch (error) {
      shown.textContent = `No reply: ${error.message}`;
    }
  });
}
