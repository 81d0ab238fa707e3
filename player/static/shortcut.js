// The page's components are mounted one by one. Here they find each other: `host` and `headline`.
export const shortcuts = {};
