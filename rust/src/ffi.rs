//! The C interface of include/spvopt/spvopt.h. All unsafe code is here.

use std::ffi::{c_char, c_void, CStr, CString};

use crate::{Error, Optimized, Options};

type TextAt = unsafe extern "C" fn(result: *const c_void, index: usize) -> *const c_char;

extern "C" {
    fn spvopt_optimize(words: *const u32, count: usize, flags: *const *const c_char, flag_count: usize) -> *mut c_void;
    fn spvopt_optimize_for_next_stage(
        words: *const u32,
        count: usize,
        next_stage: *const u32,
        next_stage_count: usize,
        flags: *const *const c_char,
        flag_count: usize,
    ) -> *mut c_void;
    fn spvopt_list_entry_points(words: *const u32, count: usize) -> *mut c_void;
    fn spvopt_result_entry_point(result: *const c_void, index: usize) -> *const c_char;
    fn spvopt_result_error(result: *const c_void) -> *const c_char;
    fn spvopt_result_words(result: *const c_void, count: *mut usize) -> *const u32;
    fn spvopt_result_warning(result: *const c_void, index: usize) -> *const c_char;
    fn spvopt_result_remark(result: *const c_void, index: usize) -> *const c_char;
    fn spvopt_result_destroy(result: *mut c_void);
    fn spvopt_version() -> *const c_char;
}

/// Owns an `spvopt_result`. It may be null, which every function of the interface takes as "out of memory".
struct OwnedResult(*mut c_void);

impl OwnedResult {
    fn error(&self) -> Option<String> {
        // SAFETY: The result is alive, and owns the text.
        unsafe { copy_text(spvopt_result_error(self.0)) }
    }

    fn words(&self) -> Vec<u32> {
        let mut count = 0;
        // SAFETY: The result is alive, and owns `count` words unless the pointer is null.
        unsafe {
            let words = spvopt_result_words(self.0, &mut count);
            if words.is_null() {
                return Vec::new();
            }
            std::slice::from_raw_parts(words, count).to_vec()
        }
    }

    fn texts(&self, text_at: TextAt) -> Vec<String> {
        // SAFETY: The result is alive, and owns the texts. An index past the last one gives null.
        (0..).map_while(|index| unsafe { copy_text(text_at(self.0, index)) }).collect()
    }
}

impl Drop for OwnedResult {
    fn drop(&mut self) {
        // SAFETY: Nothing else owns the result, and all that was read from it has been copied.
        unsafe { spvopt_result_destroy(self.0) }
    }
}

/// A message may quote a name from the module, which need not be UTF-8.
///
/// # Safety
/// `text` must be null or a C string.
unsafe fn copy_text(text: *const c_char) -> Option<String> {
    (!text.is_null()).then(|| CStr::from_ptr(text).to_string_lossy().into_owned())
}

pub fn optimize(words: &[u32], next_stage: Option<&[u32]>, options: &Options) -> Result<Optimized, Error> {
    let c_string = |flag: &str| CString::new(flag).map_err(|_| Error(format!("the flag {flag:?} holds a null byte")));
    let flags = options.all_flags().map(c_string).collect::<Result<Vec<_>, _>>()?;
    let pointers: Vec<_> = flags.iter().map(|flag| flag.as_ptr()).collect();
    let (module, count) = (words.as_ptr(), words.len());
    // SAFETY: The arrays have the given lengths and outlast the call, which keeps no pointer and throws nothing.
    let result = OwnedResult(unsafe {
        match next_stage {
            None => spvopt_optimize(module, count, pointers.as_ptr(), flags.len()),
            Some(next) => {
                spvopt_optimize_for_next_stage(module, count, next.as_ptr(), next.len(), pointers.as_ptr(), flags.len())
            }
        }
    });
    if let Some(message) = result.error() {
        return Err(Error(message));
    }
    Ok(Optimized {
        words: result.words(),
        warnings: result.texts(spvopt_result_warning),
        remarks: result.texts(spvopt_result_remark),
    })
}

/// Lists the entry points of a module as `NAME@STAGE`, which [`Options::entry_point`] takes. A module that cannot be
/// read has none.
pub fn entry_points(words: &[u32]) -> Vec<String> {
    // SAFETY: The array has the given length and outlasts the call, which keeps no pointer and throws nothing.
    OwnedResult(unsafe { spvopt_list_entry_points(words.as_ptr(), words.len()) }).texts(spvopt_result_entry_point)
}

/// Returns the version of the linked library, as "major.minor.patch".
pub fn version() -> &'static str {
    // SAFETY: The library returns a string literal.
    unsafe { CStr::from_ptr(spvopt_version()) }.to_str().expect("the version is ASCII")
}
