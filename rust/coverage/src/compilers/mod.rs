//! What compilers add to the user's code, or put on the wrong line, and JaCoCo's filters leave as it is.

pub(crate) mod kotlin;
mod patterns;

use propcov_classfile::Program;

use crate::jacoco::ProbeMaps;

impl ProbeMaps {
    /// The maps as scoring needs them: only what the user wrote counts, and on the line where it stands.
    pub fn as_written(mut self, program: &Program) -> ProbeMaps {
        for map in self.iter_mut() {
            let Some(class) = program.class(program.sym(&map.name)) else { continue };
            let codes = class.methods.iter().filter_map(|method| method.code.as_ref());
            for (code, map) in codes.zip(&mut map.methods) {
                kotlin::keep_project_copies(program, class, map);
                kotlin::drop_tails(program, code, map);
                patterns::mend(program, code, map);
            }
        }
        self
    }
}
