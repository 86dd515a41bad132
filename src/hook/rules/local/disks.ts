import { listOf } from "../../../text/phrases.ts";
import { isKnown, show, type Word } from "../../shell/word.ts";
import { destroys, disrupts, type Effect, overwrites, ruins } from "../effect.ts";
import { type Command, rule } from "../rule.ts";

const FILE_SYSTEMS = "ext2 ext3 ext4 xfs btrfs f2fs vfat fat msdos exfat ntfs".split(" ");

const isDevice = ({ text }: Word) => text.startsWith("/dev/") && !/^\/dev\/(?:loop|z?ram|shm|null)/.test(text);
const names = (words: readonly Word[]) => listOf(words.map(show));

/** A device is ruined. An image is a file like any other, and a name that is not known may be either. */
function erases(verb: string, operands: readonly Word[]): Effect | undefined {
  const devices = operands.filter(isDevice);
  if (devices.length > 0) return ruins(`${verb} the disk ${names(devices)}`);
  const last = operands.at(-1);
  if (!last) return undefined;
  return isKnown(last) ? overwrites([last]) : disrupts(`${verb} ${show(last)}, which may be a disk`);
}

function partitioned({ program, operands, has, stdin, redirects }: Command): Effect | undefined {
  const devices = operands.filter(isDevice);
  if (devices.length === 0) return undefined;
  const words = operands.map(({ text }) => text);
  if (program === "sgdisk" && has("-Z", "-z", "-o", "--zap-all", "--zap", "--clear")) return erases("erases", devices);
  if (words.includes("mklabel") || words.includes("mktable")) return erases("erases", devices);
  const isScripted =
    program.endsWith("disk") &&
    program !== "sgdisk" &&
    (stdin !== undefined || redirects.some(({ mode }) => mode === "read"));
  const changes =
    isScripted ||
    has("--delete") ||
    (program === "sgdisk" && has("-d")) ||
    words.some((word) => /^(?:rm|mkpart|resizepart)$/.test(word));
  return changes ? disrupts(`changes the partitions of ${names(devices)}`) : undefined;
}

function volumeManager({ program, operands }: Command): Effect | undefined {
  const line = [program, ...operands.map(({ text }) => text)].join(" ");
  const last = names(operands.slice(-1));
  if (
    /^diskutil (?:(?:erase|zero|random|partition)Disk|(?:secureErase|reformat|eraseVolume)|apfs (?:deleteContainer|eraseVolume))/i.test(
      line,
    )
  ) {
    return ruins("erases a disk");
  }
  if (/^(?:cryptsetup (?:luksFormat|luksErase|erase)|nvme (?:format|sanitize)) /.test(line))
    return erases("erases", operands);
  if (/^zfs rollback /.test(line)) return destroys(`everything written since the snapshot ${last}`);
  const removes =
    /^(?:(?:zfs|zpool) destroy|btrfs sub\w* del\w*|(?:lv|vg|pv)remove|lvreduce|diskutil apfs deleteVolume) /;
  return removes.test(line) ? destroys(`the volume ${last}`) : undefined;
}

export const DISK_RULES = [
  rule({
    id: "disk.format",
    summary: "A new file system takes the place of everything on the device.",
    match: {
      program: [
        "mkfs",
        ...FILE_SYSTEMS.map((type) => `mkfs.${type}`),
        "mke2fs",
        "mkswap",
        "mkdosfs",
        "mkntfs",
        "newfs",
        "blkdiscard",
      ],
      valueFlags: ["-t", "-L", "-b", "-O", "-E"],
      noFlag: ["-V", "--version"],
    },
    effect: ({ operands }) => erases("formats", operands),
    examples: { match: ["mkfs.ext4 /dev/sdb1", 'mkfs -t xfs "$DEVICE"'], pass: ["mkfs.ext4 /tmp/disk.img"] },
  }),
  rule({
    id: "disk.wipe-signatures",
    summary: "Without its signatures a disk looks empty to everything that reads it.",
    match: { program: "wipefs", anyFlag: ["-a", "--all", "-o", "--offset"], noFlag: ["-n", "--no-act"] },
    effect: ({ operands }) => erases("erases", operands),
    examples: { match: ["wipefs -a /dev/sda"], pass: ["wipefs /dev/sda"] },
  }),
  rule({
    id: "disk.partition",
    summary: "A changed partition table cuts off the data that it described.",
    match: { program: ["parted", "fdisk", "sfdisk", "gdisk", "sgdisk"], noFlag: ["-l", "--list"] },
    effect: partitioned,
    instead: "fdisk -l",
    examples: {
      match: ["parted -s /dev/sda mklabel gpt", "sgdisk --zap-all /dev/sdb", "sfdisk /dev/sda < layout"],
      pass: ["fdisk -l /dev/sda", "parted /dev/sda print"],
    },
  }),
  rule({
    id: "disk.volume",
    summary: "A volume, a pool or an encrypted device goes with everything on it.",
    match: {
      program: [
        "zfs",
        "zpool",
        "btrfs",
        "lvremove",
        "vgremove",
        "pvremove",
        "lvreduce",
        "cryptsetup",
        "nvme",
        "diskutil",
      ],
      noFlag: ["-n", "--test"],
    },
    effect: volumeManager,
    instead: "zfs destroy -nv DATASET",
    examples: {
      match: ["zfs destroy -r tank/data", "lvremove -f vg0/home", "diskutil eraseDisk APFS Blank disk2"],
      pass: ["zfs list", "diskutil list", "cryptsetup status root"],
    },
  }),
];
