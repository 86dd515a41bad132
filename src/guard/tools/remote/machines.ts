import { type Command, destroys, type Effects, NOTHING, notes, tool, words } from "../kit.ts";

function removesWithAnsible({ value }: Command): Effects {
  const settings = value("-a", "--args")?.text ?? "";
  const target = /\b(?:path|dest|name)=(\S+)/.exec(settings)?.[1] ?? "what it names";
  return settings.includes("state=absent") && !target.startsWith("/tmp/")
    ? destroys(`${target} on every chosen host`)
    : undefined;
}

export default [
  tool({
    names: words(
      "vagrant colima limactl multipass orb orbctl lxc incus virsh VBoxManage wsl ddev lando docker-machine qm pct",
    ),
    id: "vm.delete",
    summary: "A deleted virtual machine or development environment takes its disks and databases with it.",
    uses: {
      "wsl: --unregister": "every file of {}",
      "virsh: vol-delete|vol-wipe|pool-delete": "the storage {}",
      "virsh: undefine --remove-all-storage|--storage": "the disks of {}",
      "unregistervm --delete": "the disks of {}",
      "undefine|unregistervm": notes("removes the definition of {}"),
      "wsl|virsh:": NOTHING,
      "ddev|lando: rm|remove|reset": NOTHING,
      "destroy|delete|factory-reset": "the disks and data of the environment {}",
      "rm|remove|reset": "the disks and data of the machine {}",
      "import-db|db-import": "the environment's database, replacing it with a copy",
    },
    examples: {
      match: ["vagrant destroy -f", "colima delete", "wsl --unregister Ubuntu"],
      pass: ["vagrant halt", "virsh destroy web"],
    },
  }),
  tool({
    names: ["ansible"],
    valueFlags: ["-m", "--module-name", "-a", "--args"],
    id: "ansible.remove",
    summary: "One Ansible command removes a folder or a database from every host of a group.",
    when: "-m|--module-name=file|*.file|*_db|*docker_volume|*lvol !-C|--check",
    effect: removesWithAnsible,
    examples: {
      match: ["ansible db -m file -a 'path=/srv/data state=absent'"],
      pass: ["ansible web -m file -a 'path=/tmp/build state=absent'", "ansible all -m ping"],
    },
  }),
  tool({
    names: ["vssadmin", "wbadmin", "reg"],
    id: "windows.delete",
    summary: "Shadow copies, backups and registry keys do not go to the Recycle Bin.",
    when: "delete|Delete|DELETE",
    uses: { "reg:": "a registry key" },
    destroys: "the system's restore points or backups",
    examples: { match: ["vssadmin delete shadows /all"], pass: ["vssadmin list shadows", "reg query HKCU"] },
  }),
];
