// The theme follows the system's until the user picks the other.

const key = 'kcpedia.theme';
const system = matchMedia('(prefers-color-scheme: dark)');

export function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem(key) ?? 'system';
}

export function toggleTheme() {
  if (localStorage.getItem(key) === (system.matches ? 'light' : 'dark')) localStorage.removeItem(key);
  else localStorage.setItem(key, system.matches ? 'light' : 'dark');
  applyTheme();
}
