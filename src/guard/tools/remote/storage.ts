import { deletes, NOTHING, notes, tool, words } from "../kit.ts";
import { deletesAnywhere, deletesObjects, mirrors } from "./objects.ts";

export default [
  tool({
    names: ["rclone"],
    valueFlags: words(`--config --include --exclude --filter --exclude-from --filter-from --min-age --max-age
      --transfers --checkers --bwlimit --log-file --log-level`),
    id: "rclone.delete",
    summary: "sync deletes whatever the source lacks, and delete and purge bypass most providers' bins.",
    unless: "-n|--backup-dir|-i|--interactive",
    uses: {
      sync: mirrors(),
      "delete|deletefile|purge": deletesAnywhere,
      cleanup: "the bin and old versions at {}",
      dedupe: "the files that share a name at {}",
      "move|moveto": notes("moves files, deleting them from the source"),
    },
    instead: { sync: "rclone sync SOURCE DESTINATION --backup-dir FOLDER" },
    examples: {
      match: ["rclone sync ./site drive:www", "rclone purge b2:photos", "rclone sync drive:docs ~/Documents"],
      pass: ["rclone copy ./site drive:www", "rclone sync -n ./site drive:www", "rclone sync drive:docs /tmp/docs"],
    },
  }),
  tool({
    names: ["gsutil", "s3cmd", "s5cmd", "mc", "mcli", "b2", "azcopy"],
    valueFlags: words("-o -h -u -x -c --exclude --include --endpoint-url --older-than"),
    id: "bucket.delete",
    summary: "Objects deleted from a bucket without versioning are gone.",
    unless: "--fake",
    uses: {
      "rm|del|remove|delete-file-version": deletesObjects,
      "rb|delete-bucket": "the bucket {}",
      "bucket delete": "the bucket {}",
      "rsync !-n": mirrors("-d"),
      sync: mirrors("--delete", "--delete-removed", "--delete-destination"),
      // MinIO's `alias/bucket` cannot be told from a relative path.
      "mc|mcli: mirror * --remove": "everything at {} that the source lacks",
    },
    examples: {
      match: ["gsutil -m rsync -d -r site gs://www", "mc rm -r --force minio/uploads", "s3cmd del -r s3://logs/"],
      pass: ["gsutil -m rsync -r site gs://www", "gsutil rsync -dn site gs://www", "mc alias rm minio"],
    },
  }),
  tool({
    names: words("restic rustic borg borgmatic kopia velero tmutil duplicity duplicacy pgbackrest wal-g timeshift"),
    valueFlags: ["-r", "--repo", "-p", "--password-file", "--target"],
    id: "backup.delete",
    summary: "A backup is what is left when everything else has gone wrong.",
    unless: "--list-only",
    uses: {
      "timeshift: --delete|--delete-all": "system snapshots",
      "timeshift:": NOTHING,
      // For Velero, -n is a namespace and no dry run.
      "velero: backup|schedule delete": "the backups {}",
      "velero: delete": "the backups {}",
      "-n": NOTHING,
      "forget|delete|deletelocalsnapshots|thinlocalsnapshots": "the backups {}",
      "prune|expire|remove-older-than|remove-all-but-n-full": "old backups, or the data that could still restore them",
      "repo-delete|rdelete|stanza-delete": "the whole backup repository",
      "snapshot|backup|schedule|blob delete|remove|rm|expire": "the backups {}",
      "key remove": "a key to the backup repository",
      compact: notes("frees the space of deleted backups"),
      "restore --delete": ({ values }) => deletes(values("--target"), true),
    },
    examples: {
      match: [
        "restic -r /srv/backup forget --keep-last 1 --prune",
        "borg delete repo::monday",
        "velero backup delete nightly",
      ],
      pass: ["restic snapshots", "borg prune -n --keep-daily 7 repo"],
    },
  }),
];
