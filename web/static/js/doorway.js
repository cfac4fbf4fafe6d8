// Leads from plain HTTP to HTTPS. The key comes in the fragment, which is never sent.
const TOLD = "told of the warning";
const button = document.getElementById("secure");

function aim() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  const url = Object.assign(new URL(button.href), { search: location.search, hash: key ? "" : location.hash });
  if (key) url.searchParams.set("key", key);
  button.href = url;
}

aim();
addEventListener("hashchange", aim);
// Whoever comes back from the warning wants to read this again.
const isBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
if (!document.getElementById("warning") || (localStorage.getItem(TOLD) && !isBack)) location.assign(button.href);
button.addEventListener("click", () => localStorage.setItem(TOLD, "yes"));
