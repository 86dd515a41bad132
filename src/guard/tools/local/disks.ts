import type { Command, Effect, Word } from "../kit.ts";
import { destroys, disrupts, isKnown, listOf, overwrites, ruins, show, textsOf, tool, words } from "../kit.ts";

const FILE_SYSTEMS = words("ext2 ext3 ext4 xfs btrfs bcachefs f2fs jfs udf vfat fat msdos exfat ntfs hfsplus");

const isDevice = ({ text }: Word) => text.startsWith("/dev/") && !/^\/dev\/(?:loop|z?ram|shm|null)/.test(text);
const names = (disks: readonly Word[]) => listOf(disks.map(show));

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
  const verbs = textsOf(operands);
  if (program === "sgdisk" && has("-Z", "-z", "-o", "--zap-all", "--zap", "--clear")) return erases("erases", devices);
  if (verbs.includes("mklabel") || verbs.includes("mktable")) return erases("erases", devices);
  const isFed = stdin ? !/^(?:[pq]\s+)+$/.test(stdin.text) : redirects.some(({ mode }) => mode === "read");
  const changes =
    (program === "sgdisk" ? has("-d") : isFed) ||
    has("--delete") ||
    verbs.some((word) => /^(?:rm|mkpart|resizepart)$/.test(word));
  return changes ? disrupts(`changes the partitions of ${names(devices)}`) : undefined;
}

const erasesOperands = ({ operands }: Command) => erases("erases", operands);
const ERASES_DISK = ruins("erases a disk");
const losesVolume = ({ operands }: Command) => destroys(`what is on the volume ${names(operands.slice(-1))}`);

export default [
  tool({
    names: [
      ...words("mkfs mke2fs mkswap mkdosfs mkntfs newfs newfs_apfs newfs_hfs newfs_msdos blkdiscard"),
      ...FILE_SYSTEMS.map((type) => `mkfs.${type}`),
    ],
    valueFlags: ["-t", "-L", "-b", "-O", "-E"],
    id: "disk.format",
    summary: "A new file system takes the place of everything on the device.",
    // For the ext file systems, -n is a dry run.
    unless: ["-V|--version", "mkfs.ext*|mke2fs: -n"],
    effect: ({ operands }) => erases("formats", operands),
    examples: { match: ["mkfs.ext4 /dev/sdb1", 'mkfs -t xfs "$DEVICE"'], pass: ["mkfs.ext4 /tmp/disk.img"] },
  }),
  tool({
    names: ["format", "format.com"],
    id: "disk.format-drive",
    summary: "On Windows too, formatting takes everything on the drive.",
    effect: ({ operands: [drive] }) =>
      /^[a-z]:$/i.test(drive?.text ?? "") ? ruins(`formats the drive ${drive?.text}`) : [],
    examples: { match: ["format D: /q"], pass: ["yarn format src"] },
  }),
  tool({
    names: ["wipefs"],
    id: "disk.wipe-signatures",
    summary: "Without its signatures a disk looks empty to everything that reads it.",
    when: "-a|--all|-o|--offset",
    unless: "-n|--no-act",
    effect: erasesOperands,
    examples: { match: ["wipefs -a /dev/sda"], pass: ["wipefs /dev/sda"] },
  }),
  tool({
    names: ["parted", "fdisk", "sfdisk", "gdisk", "sgdisk"],
    id: "disk.partition",
    summary: "A changed partition table cuts off the data that it described.",
    unless: "-l|--list",
    effect: partitioned,
    examples: {
      match: ["parted -s /dev/sda mklabel gpt", "sgdisk --zap-all /dev/sdb", "sfdisk /dev/sda < layout"],
      pass: ["fdisk -l /dev/sda", "parted /dev/sda print"],
    },
  }),
  tool({
    names:
      words(`cryptsetup nvme hdparm badblocks mdadm pvcreate zpool zfs btrfs lvremove vgremove pvremove lvreduce lvresize
      diskutil asr`),
    id: "disk.volume",
    summary: "A volume, a pool or an encrypted device goes with everything on it.",
    unless: ["--test", "zfs|zpool: -n"],
    uses: {
      "diskutil: erase*isk|zero*isk|random*isk|partition*isk|secure*rase|reformat|erase*olume": ERASES_DISK,
      "diskutil: apfs|APFS erase*olume|delete*ontainer": ERASES_DISK,
      "diskutil: apfs|APFS delete*olume": losesVolume,
      "asr: --erase": ERASES_DISK,
      "cryptsetup: ... luksFormat|luksErase|erase": erasesOperands,
      "cryptsetup: ... luksKillSlot|luksRemoveKey": losesVolume,
      "nvme: format|sanitize": erasesOperands,
      "hdparm: --security-erase*|--trim-sector*|--write-sector": erasesOperands,
      "badblocks: -w": erasesOperands,
      "mdadm: --zero-superblock|--create|-C": erasesOperands,
      "pvcreate:": erasesOperands,
      "zpool: create|labelclear": erasesOperands,
      "zfs|zpool: destroy|rollback": losesVolume,
      "zfs: receive|recv -F": losesVolume,
      "btrfs: su* d*": losesVolume,
      "lvremove|vgremove|pvremove|lvreduce:": losesVolume,
      "lvresize:": (resize) =>
        / (?:-[Ll] ?|--size[ =])-\d/.test(` ${textsOf(resize.args).join(" ")}`) ? losesVolume(resize) : [],
    },
    examples: {
      match: ["zfs destroy -r tank/data", "lvresize -L -2G vg0/home", "diskutil eraseDisk APFS Blank disk2"],
      pass: ["zfs list", "diskutil list", "cryptsetup status root"],
    },
  }),
];
