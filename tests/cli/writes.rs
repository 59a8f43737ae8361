//! What a write keeps besides the text.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::sandbox::{Sandbox, titled};

const ACL: &str = "system.posix_acl_access";

/// What `chmod 600` and `setfacl -m u:1234:rw` make.
fn acl() -> Vec<u8> {
    let entries: [(u16, u16, i32); 5] = [(1, 6, -1), (2, 6, 1234), (4, 0, -1), (16, 6, -1), (32, 0, -1)];
    let bytes =
        entries.map(|(tag, rights, id)| [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat());
    [vec![2, 0, 0, 0], bytes.concat()].concat()
}

fn mode(sandbox: &Sandbox, name: &str) -> u32 {
    fs::metadata(sandbox.path(name)).unwrap().permissions().mode() & 0o777
}

#[test]
fn a_fix_keeps_attributes_and_inherits_none() {
    let (old, new) = titled("a");
    let sandbox = Sandbox::with(&[("a.json", &old), ("shared/b.json", &old)]);
    xattr::set(sandbox.path("a.json"), ACL, &acl()).unwrap();
    xattr::set(sandbox.path("a.json"), "user.origin", b"mill").unwrap();
    xattr::set(sandbox.path("shared"), "system.posix_acl_default", &acl()).unwrap();
    sandbox.run("--fix").says(0, &[]);
    assert_eq!([sandbox.read("a.json"), sandbox.read("shared/b.json")], [&*new; 2]);
    assert_eq!(xattr::get(sandbox.path("a.json"), ACL).unwrap(), Some(acl()));
    assert_eq!(xattr::get(sandbox.path("a.json"), "user.origin").unwrap().unwrap(), b"mill");
    assert_eq!(xattr::get(sandbox.path("shared/b.json"), ACL).unwrap(), None);
}

#[test]
fn a_file_with_hard_links_is_refused() {
    let (old, _) = titled("a");
    let sandbox = Sandbox::with(&[("a.json", &old)]);
    fs::hard_link(sandbox.path("a.json"), sandbox.path("b.json")).unwrap();
    sandbox.run("--fix a.json").fails_with("a.json: not written: the file has 2 hard links");
    assert_eq!([sandbox.read("a.json"), sandbox.read("b.json")], [&*old; 2]);
}

#[test]
fn a_copy_is_no_more_open_than_its_source() {
    let sandbox = Sandbox::with(&[("a.json", &titled("a").0), ("b.json", &titled("b").0), ("c.json", &titled("c").0)]);
    let chmod = |name, mode| fs::set_permissions(sandbox.path(name), Permissions::from_mode(mode)).unwrap();
    chmod("a.json", 0o400);
    xattr::set(sandbox.path("b.json"), ACL, &acl()).unwrap();
    sandbox.run("--out out").says(0, &[]);
    assert_eq!([mode(&sandbox, "out/a.json"), mode(&sandbox, "out/b.json") & 0o007], [0o600, 0]);
    assert!(xattr::get(sandbox.path("out/b.json"), ACL).unwrap().is_some());
    chmod("out/c.json", 0o644);
    chmod("c.json", 0o600);
    sandbox.run("--out out").says(0, &[]);
    assert_eq!(mode(&sandbox, "out/c.json"), 0o600);
}

#[test]
fn the_next_write_removes_what_a_killed_one_left() {
    let [dead, live, other] = [".schemacomp-dead00.tmp", ".schemacomp-live00.tmp", ".schemacomp-my-notes.tmp"];
    let sandbox = Sandbox::with(&[("a.json", &titled("a").0), (dead, "{"), (live, "{"), (other, "{")]);
    let in_use = File::open(sandbox.path(live)).unwrap();
    in_use.lock().unwrap();
    sandbox.run("--fix").says(0, &[]);
    assert_eq!([dead, live, other].map(|name| sandbox.path(name).exists()), [false, true, true]);
}

#[test]
fn an_editors_lock_is_passed_over_but_a_broken_link_is_not() {
    let sandbox = Sandbox::with(&[("a.json", &titled("a").1)]);
    symlink("me@host.123:456", sandbox.path(".#a.json")).unwrap();
    sandbox.run("").says(0, &[]);
    symlink("gone.json", sandbox.path("b.json")).unwrap();
    sandbox.run("").fails_with("b.json: No such file");
}
