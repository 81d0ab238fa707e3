// Hands a file or a text to the user.

const MILLISECONDS_TO_TAKE_IT = 60_000;

// Letters and digits of any script. Nothing else is safe on every file system.
export const fileName = (title, ending) =>
  `${(title.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["boostscope"]).join("-").slice(0, 60).toWellFormed()}.${ending}`;

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), MILLISECONDS_TO_TAKE_IT);
}

// navigator.clipboard does not exist on a classroom's plain HTTP address.
export function copyFrom(field) {
  field.focus();
  field.select();
  return document.execCommand("copy");
}
