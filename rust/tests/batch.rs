mod common;

use std::fs;
use std::path::{Path, PathBuf};

use common::{assemble, KERNEL, SIMPLE};
use spv_opt::build::Batch;
use spv_opt::{optimize_bytes, Options};

/// Makes a new folder with these files.
fn folder_with(test: &str, files: &[(&str, &[u8])]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test);
    let _ = fs::remove_dir_all(&folder);
    for (name, contents) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), contents).unwrap();
    }
    folder
}

fn batch_into(folder: &Path) -> Batch {
    Batch::new(Options::new()).out_dir(folder.join("out"))
}

fn optimized(bytes: &[u8]) -> Vec<u8> {
    optimize_bytes(bytes, &Options::new()).unwrap().to_bytes()
}

#[test]
fn files_and_folders_give_the_bytes_of_single_runs_in_order() {
    let (simple, kernel) = (assemble(SIMPLE), assemble(KERNEL));
    let files = [("z.spv", &kernel[..]), ("in/b.spv", &simple), ("in/a/b.spv", &kernel), ("in/b.spv.json", b"{}")];
    let folder = folder_with("order", &files);
    let modules = batch_into(&folder).inputs(["z.spv", "in", "z.spv"].map(|name| folder.join(name))).run().unwrap();

    assert_eq!(modules.len(), 3);
    for (module, (name, input)) in modules.iter().zip([("z.spv", &kernel), ("a/b.spv", &kernel), ("b.spv", &simple)]) {
        assert_eq!(module.output, folder.join("out").join(name));
        assert_eq!(fs::read(&module.output).unwrap(), optimized(input));
        assert_eq!(&fs::read(&module.input).unwrap(), input);
    }
}

#[test]
fn a_second_run_neither_reads_nor_rewrites_its_outputs() {
    let folder = folder_with("again", &[("a.spv", &assemble(SIMPLE))]);
    let batch = batch_into(&folder).input(&folder);
    let first = batch.run().unwrap();
    let written = || fs::metadata(&first[0].output).unwrap().modified().unwrap();
    let before = written();
    assert_eq!(batch.run().unwrap(), first);
    assert_eq!(written(), before);
}

#[test]
fn bad_modules_are_named_and_the_others_are_written() {
    let good = assemble(SIMPLE);
    let folder = folder_with("bad", &[("a.spv", &good[..40]), ("b.spv", &good), ("c.spv", b""), ("out/c.spv", b"old")]);
    let batch = batch_into(&folder).input(&folder);

    let error = batch.run().unwrap_err().to_string();
    assert!(error.contains("a.spv: ") && error.contains("c.spv: ") && !error.contains("b.spv"), "{error}");
    assert_eq!(fs::read(folder.join("out/b.spv")).unwrap(), optimized(&good));
    assert_eq!(fs::read(folder.join("out/c.spv")).unwrap(), b"old");
    assert_eq!(batch.run_each().unwrap().iter().map(Result::is_ok).collect::<Vec<_>>(), [false, true, false]);
}

#[test]
fn an_output_that_cannot_be_written_leaves_no_temporary_file() {
    let folder = folder_with("blocked", &[("a.spv", &assemble(SIMPLE)), ("out/a.spv/file", b"")]);
    assert!(batch_into(&folder).input(&folder).run().unwrap_err().to_string().contains("a.spv: "));
    assert_eq!(fs::read_dir(folder.join("out")).unwrap().count(), 1);
}

#[test]
fn a_batch_with_wrong_inputs_does_not_start() {
    let module = assemble(SIMPLE);
    let folder = folder_with("wrong", &[("a/x.spv", &module), ("b/x.spv", &module), ("c/notes.txt", b"")]);
    for (inputs, cause) in [(["a", "b"], "output of both"), (["a", "gone"], "gone: "), (["c", "c"], "no .spv file")] {
        let error = batch_into(&folder).inputs(inputs.map(|name| folder.join(name))).run_each().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(!folder.join("out").exists());
}
