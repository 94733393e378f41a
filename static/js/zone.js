// Tells the portal the browser's time zone (portal/accounts/zones.py).
const root = new URL("../..", import.meta.url).pathname;
const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
const secure = location.protocol === "https:" ? "; secure" : "";
document.cookie = `time_zone=${timeZone}; path=${root}; max-age=31536000; samesite=lax${secure}`;
