//! What a Unix file has besides its bytes: links, an owner, permissions, an ACL and other extended attributes.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use xattr::FileExt;

/// The extended attribute in which Linux keeps a file's ACL.
const ACL: &str = "system.posix_acl_access";
/// The kernel works these out from the file's bytes.
const CHECKSUMS: &[&str] = &["security.ima", "security.evm"];
const OWNER: u32 = 0o700;
const GROUP: u32 = 0o070;
const OTHERS: u32 = 0o007;

/// Gives a replacement the owner and attributes of the original, or says why it cannot stand in for it.
pub(super) fn take_over(original: &Path, metadata: &Metadata, replacement: &File) -> io::Result<()> {
    // Writing in place would keep the links, but a kill or a full disk would then leave half a file.
    if metadata.nlink() > 1 {
        return Err(io::Error::other(format!(
            "the file has {} hard links, and replacing it would split them; use symbolic links, or --out",
            metadata.nlink()
        )));
    }
    // Only root may give a file away, and only root's run would otherwise take it over.
    let _ = fchown(replacement, Some(metadata.uid()), None);
    if !join_group(replacement, metadata) && has_group_rights(metadata.mode()) {
        return Err(io::Error::other("its group cannot be kept, since you are not in it"));
    }
    let original = File::open(original)?;
    let all: BTreeSet<_> = names(&original)?.into_iter().chain(names(replacement)?).collect();
    // The ACL goes last, since it can take away the right to set the others.
    let (acl, others): (Vec<_>, Vec<_>) = all.iter().partition(|name| *name == ACL);
    for name in others.into_iter().chain(acl).filter(|name| !CHECKSUMS.iter().any(|checksum| *name == checksum)) {
        set_attribute(replacement, name, original.get_xattr(name)?).map_err(|error| {
            io::Error::other(format!("its extended attribute `{}` cannot be kept: {error}", name.display()))
        })?;
    }
    Ok(())
}

/// What to create a file with, before the umask. Its owner may write it, so that the next run can replace it.
pub(super) fn permissions_of_new_file(source: Option<&Path>) -> io::Result<Option<Permissions>> {
    let allowed = source.map(Path::metadata).transpose()?.map_or(0o666, |source| source.mode() | OWNER);
    Ok(Some(Permissions::from_mode(allowed & 0o666)))
}

/// Takes from a copy every right that its source does not grant.
pub(super) fn narrow(copy: &File, source: Option<&Path>) -> io::Result<()> {
    let Some(source) = source.map(File::open).transpose()? else { return Ok(()) };
    let (own, theirs, acl) = (copy.metadata()?.mode(), source.metadata()?, attribute(&source, ACL.as_ref())?);
    let mut mode = own & (theirs.mode() | !(GROUP | OTHERS));
    // The group's bits mean the same only with the same group and the same ACL.
    if acl.is_some() || has_group_rights(theirs.mode()) {
        let means_the_same = join_group(copy, &theirs) && set_attribute(copy, ACL.as_ref(), acl).is_ok();
        if !means_the_same {
            mode &= !(GROUP | OTHERS);
        }
    }
    if copy.metadata()?.mode() == mode { Ok(()) } else { copy.set_permissions(Permissions::from_mode(mode)) }
}

fn join_group(file: &File, model: &Metadata) -> bool {
    file.metadata().is_ok_and(|own| own.gid() == model.gid()) || fchown(file, None, Some(model.gid())).is_ok()
}

/// Whether it matters which group the file has.
fn has_group_rights(mode: u32) -> bool {
    (mode & GROUP) >> 3 != mode & OTHERS
}

/// A file system without extended attributes has none to lose.
fn names(file: &File) -> io::Result<Vec<OsString>> {
    match file.list_xattr() {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(Vec::new()),
        listed => Ok(listed?.collect()),
    }
}

fn attribute(file: &File, name: &OsStr) -> io::Result<Option<Vec<u8>>> {
    if names(file)?.iter().any(|own| own == name) { file.get_xattr(name) } else { Ok(None) }
}

/// `None` removes the attribute, such as an ACL that the file inherited from its folder.
fn set_attribute(file: &File, name: &OsStr, value: Option<Vec<u8>>) -> io::Result<()> {
    match value {
        _ if attribute(file, name)? == value => Ok(()),
        Some(value) => file.set_xattr(name, &value),
        None => file.remove_xattr(name),
    }
}
