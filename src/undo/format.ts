// What a copy's folder holds. The shapes are in manifest.ts, which saving does not load.
export const FORMAT_VERSION = 1;

/** What a listing needs, apart from the manifest so that a listing never reads a long one. */
export const SUMMARY_FILE = "summary.json";
export const MANIFEST_FILE = "manifest.json";
/** The files' contents, end to end. One file is far quicker to write and to delete than thousands. */
export const PACK_FILE = "pack";

/** A large file that shares its blocks with the original. */
export const cloneFile = (index: number): string => `clone-${index}`;
