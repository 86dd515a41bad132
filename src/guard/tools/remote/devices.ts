import { literal, tool, type Word, words } from "../kit.ts";
import { settingOf, softenedIf } from "./disposable.ts";

/** adb hands the words after `shell` to the device as one line, however they are quoted. */
const splitLines = (args: Word[]) =>
  args.flatMap((word) => (/^(?:pm|cmd|recovery) /.test(word.text) ? words(word.text).map(literal) : word));

export default tool({
  names: ["adb", "fastboot"],
  valueFlags: ["-s", "-t", "-H", "-P", "--user"],
  arrange: splitLines,
  id: "device.wipe",
  summary: "An app's data on a phone is in no checkpoint, and goes when the app is cleared or uninstalled.",
  uses: {
    "uninstall !-k": "the data of the app {}",
    "shell pm clear|uninstall !-k|--cache-only": "the data of the app {}",
    "shell cmd package clear|uninstall !-k|--cache-only": "the data of the app {}",
    "shell recovery --wipe_data": "everything on the device",
    "fastboot: erase|format|format:*": "the partition {}",
    "fastboot: flashing|oem unlock|lock": "everything on the device",
    "fastboot: -w": "everything on the device",
  },
  refine: softenedIf(
    "on an emulator",
    (adb) => adb.has("-e") || settingOf(adb, "-s", "ANDROID_SERIAL")?.text.startsWith("emulator-"),
  ),
  instead: { uninstall: "adb shell pm uninstall -k PACKAGE" },
  examples: {
    match: ["adb uninstall com.shop.app", "adb -s R58M shell 'pm clear com.shop.app'", "fastboot -w"],
    pass: ["adb install -r app.apk", "adb shell pm list packages", "adb logcat -c"],
  },
});
