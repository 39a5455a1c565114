// The page's words. English is the key, and {0}, {1}, … stand for values.

export const LANGUAGES = { en: "English", ru: "Русский", fr: "Français" };

const wanted = [localStorage.language, ...navigator.languages.map((tag) => tag.split("-")[0])];
export const language = wanted.find((code) => code in LANGUAGES) ?? "en";
document.documentElement.lang = language;

const load = async () => (await fetch(`words/${language}`)).json();
const words = new Map(Object.entries(language === "en" ? {} : await load()));

const SENTENCE_END = /(?<=[.?]) (?=[A-Z])/;

const fill = (text, values) => text.replace(/\{(\d)\}/g, (mark, i) => values[i] ?? mark);

export function t(text, ...values) {
  return fill(words.get(text) ?? text, values);
}

const patternOf = (key) => {
  const literal = key.replace(/[.*+?^$()|[\]\\]/g, "\\$&");
  return new RegExp(`^${literal.replace(/\{\d\}/g, "(.+?)")}$`);
};

/** A phrase that the server has filled in, if it is one of `keys`. */
export function tFilled(phrase, keys) {
  const key = keys.find((each) => patternOf(each).test(phrase));
  return key ? t(key, ...phrase.match(patternOf(key)).slice(1)) : phrase;
}

// What says where or when a sentence applies must come off first, or it would pass for a value.
const isLead = (key) =>
  /^(at \{0\} s,|on the \w+ \{0\}:|\{0\} at column|--answer \{0\}=)/.test(key);
// Such as "{0} is {1}.", which also fits many a sentence that has no translation.
const isVague = (key) => key.replace(/\{\d\}/g, "").length < 12 && !isLead(key);
const isProse = (value) => /^[^"]*\b[a-z]{2,} [a-z]{2,}\b/.test(value);

// The longest template is tried first, as it is the most particular.
const templatesOf = (keys) =>
  keys
    .sort((a, b) => isLead(b) - isLead(a) || b.length - a.length)
    .map((key) => [patternOf(key), words.get(key), isVague(key)]);
const keysWithValues = [...words.keys()].filter((key) => key.includes("{0}"));
const templates = templatesOf(keysWithValues.filter((key) => /[.?:})]$|, [a-z]/.test(key)));
const wholeSentences = templates.filter(([, translation]) => /[.?]$/.test(translation));
let phrases;

/** A question or a choice of the server's, whose values may be phrases in their turn. */
export function tPhrase(phrase) {
  if (words.has(phrase)) return words.get(phrase);
  const sentences = phrase.split(SENTENCE_END);
  if (sentences.length > 1) return sentences.map(tPhrase).join(" ");
  phrases ??= templatesOf(keysWithValues);
  const candidates = /[.?]$/.test(phrase) ? wholeSentences : phrases;
  const [pattern, translation] = candidates.find(([each]) => each.test(phrase)) ?? [];
  const inner = (part) => (part.includes(" ") ? tPhrase(part) : part);
  return pattern ? fill(translation, phrase.match(pattern).slice(1).map(inner)) : phrase;
}

// A single word in a message is a name from the user's files.
const translatePart = (part) =>
  part.includes(" ") ? part.split("; or ").map(translateSentence).join(t("; or ")) : part;

function translateSentence(sentence) {
  if (words.has(sentence)) return words.get(sentence);
  for (const [pattern, translation, mayMislead] of templates) {
    const values = sentence.match(pattern)?.slice(1);
    const translated = values?.map(translatePart);
    const isLeftInEnglish = (value, i) => value === translated[i] && isProse(value);
    if (values && !(mayMislead && values.some(isLeftInEnglish)))
      return fill(translation, translated);
  }
  return sentence;
}

/** A message that the server has put together. Sentences with no translation stay in English. */
export function tMessage(message) {
  const place = message.match(/^[^:]+\.\w+:\d+: /)?.[0] ?? "";
  const [prose, ...code] = message.slice(place.length).split("\n");
  const sentences = prose.split(SENTENCE_END);
  return [place + sentences.map(translateSentence).join(" "), ...code].join("\n");
}

// The page's own advice for each kind of refusal, where the command line names an option.
const MENDS = {
  seed: "Type it into the Seed box above the field.",
  no_encoders: "Fit them under Settings, with their counts in one turn of a wheel.",
  no_range: "Tick at least one constant.",
};

/** A refusal or a warning from the server, without its place. */
export function tRefusal({ text, kind }) {
  return tMessage(text) + (kind in MENDS ? ` ${t(MENDS[kind])}` : "");
}
