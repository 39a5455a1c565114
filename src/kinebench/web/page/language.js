// The page's words. English is the key, and {0}, {1}, … stand for values.

export const LANGUAGES = { en: "English", ru: "Русский", fr: "Français" };

const wanted = [localStorage.language, ...navigator.languages.map((tag) => tag.split("-")[0])];
export const language = wanted.find((code) => code in LANGUAGES) ?? "en";
document.documentElement.lang = language;

const load = async () => (await fetch(`words/${language}`)).json();
const words = new Map(Object.entries(language === "en" ? {} : await load()));

const fill = (text, values) => text.replace(/\{(\d)\}/g, (mark, i) => values[i] ?? mark);

export function t(text, ...values) {
  return fill(words.get(text) ?? text, values);
}

// The longest first, as the most particular.
const templates = [...words.keys()]
  .filter((key) => key.includes("{0}") && /[.?:}]$|, [a-z]/.test(key))
  .sort((a, b) => b.length - a.length)
  .map((key) => {
    const literal = key.replace(/[.*+?^$()|[\]\\]/g, "\\$&");
    return [new RegExp(`^${literal.replace(/\{\d\}/g, "(.+?)")}$`), words.get(key)];
  });

// A single word in a message is a name from the user's files.
const translatePart = (part) =>
  part.includes(" ") ? part.split("; or ").map(translateSentence).join(t("; or ")) : part;

function translateSentence(sentence) {
  if (words.has(sentence)) return words.get(sentence);
  for (const [pattern, translation] of templates) {
    const match = sentence.match(pattern);
    if (match) return fill(translation, match.slice(1).map(translatePart));
  }
  return sentence;
}

/** A message that the server has put together. Sentences with no translation stay in English. */
export function tMessage(message) {
  const place = message.match(/^[^:]+\.(py|toml|js|ino|cpp|h):\d+: /)?.[0] ?? "";
  const [prose, ...code] = message.slice(place.length).split("\n");
  const sentences = prose.split(/(?<=[.?]) (?=[A-Z])/);
  return [place + sentences.map(translateSentence).join(" "), ...code].join("\n");
}

export function formatNumber(value, digits) {
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return value.toLocaleString(language, { ...options, useGrouping: false }); // as it can be typed
}
