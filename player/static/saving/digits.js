// Numbers are shown with a true minus and a raised power of ten. Other programs want ASCII.

const RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

const lowered = (power) => power.replace(/./g, (raised) => (raised === "⁻" ? "-" : RAISED_DIGITS.indexOf(raised)));

export const inAscii = (text, writePower) =>
  text.replaceAll("−", "-").replace(/×10(⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)/g, (_, power) => writePower(lowered(power)));
