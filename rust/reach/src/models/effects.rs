//! The vocabulary of the models.

use super::Role;

/// A call that a model makes on values whose types do not announce it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Implied {
    /// `equates:`
    Equals,
    /// `hashes:`
    HashCode,
    /// `shows:`
    ToString,
    /// `describes:`, a `toString` that only a failure leads to.
    Describe,
    /// `compares:`, unless a comparator was given.
    CompareTo,
    /// `beans:`, a mapper's or matcher's use of accessors, fields and constructors.
    Beans,
    /// `writes:`, an assignment of any field by reflection.
    Write,
}

impl Implied {
    /// The class, name and descriptor of the method called.
    pub(crate) fn method(self) -> Option<[&'static str; 3]> {
        match self {
            Implied::Equals => Some(["java/lang/Object", "equals", "(Ljava/lang/Object;)Z"]),
            Implied::HashCode => Some(["java/lang/Object", "hashCode", "()I"]),
            Implied::ToString | Implied::Describe => Some(["java/lang/Object", "toString", "()Ljava/lang/String;"]),
            Implied::CompareTo => Some(["java/lang/Comparable", "compareTo", "(Ljava/lang/Object;)I"]),
            Implied::Beans | Implied::Write => None,
        }
    }
}

/// Whom an implied call goes to. It goes on into arrays and modelled containers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// `self`
    Receiver,
    /// `args`
    Arguments,
    /// `pair`: the first argument that is no message, with the second as the call's argument.
    Pair,
    /// `first`
    First,
    /// `actual`: what a fluent assertion is about.
    Actual,
    /// `expected`: the same, with the first argument as the call's argument.
    Expected,
    /// `any`: the arguments whose types have `Object` or a type variable in them, and all that has one of the call's
    /// type variables as its type.
    Any,
    /// The arguments that are declared as `Object` or a type variable.
    Untyped,
    /// `escaped`: all that was ever handed to an `open` method.
    Escaped,
    /// Any other word: what has that type variable as its type in this call.
    Variable(&'static str),
}

macro_rules! intrinsics {
    ($($variant:ident = $word:literal,)*) => {
        /// `is:`, a model that needs code.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Intrinsic { $($variant,)* }

        impl Intrinsic {
            fn named(word: &str) -> Option<Intrinsic> {
                match word { $($word => Some(Intrinsic::$variant),)* _ => None }
            }
        }
    };
}

intrinsics! {
    ClassOf = "class-of",
    Clone = "clone",
    Same = "same",
    SameIfInherited = "same-if-inherited",
    ConstantsEqual = "constants-equal",
    EnumOrder = "enum-order",
    EnumInit = "enum-init",
    Ordinal = "ordinal",
    EnumName = "enum-name",
    Text = "text",
    Box = "box",
    Unbox = "unbox",
    Integer = "integer",
    ArrayCopy = "array-copy",
    RequireNonNull = "require-non-null",
    NullTest = "null-test",
    ObjectsEqual = "objects-equal",
    Optional = "optional",
    FixedSize = "fixed-size",
    Size = "size",
    ClassName = "class-name",
    ClassForName = "class-for-name",
    Cast = "cast",
    NewArray = "new-array",
    FindMember = "find-member",
    FindHandle = "find-handle",
    FieldHandle = "field-handle",
    Construct = "construct",
    Invoke = "invoke",
    InvokeHandle = "invoke-handle",
    CombineHandles = "combine-handles",
    GetField = "get-field",
    SetField = "set-field",
    Proxy = "proxy",
    Container = "container",
    Register = "register",
    Subject = "subject",
    EqualTo = "equal-to",
    OrderMatcher = "order-matcher",
    PlainMatcher = "plain-matcher",
    Negate = "negate",
    Match = "match",
    LoadServices = "load-services",
    Serialize = "serialize",
    Deserialize = "deserialize",
    Mock = "mock",
    Spy = "spy",
    MockOf = "mock-of",
    RealCalls = "real-calls",
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effects {
    /// The rules say all that it does.
    pub known: bool,
    /// Its arguments escape, and its results may be anything of their type, escaped objects included.
    pub open: bool,
    /// It is a framework's, and hands on what its generators make. That is null only if the user made it so, and it
    /// looks into a value only when it is handed that value itself.
    pub generates: bool,
    /// It runs a generator, so its caller has input.
    pub draws: bool,
    /// It may make an instance of a class whose literal it is given.
    pub instantiates: bool,
    /// Its results may be instances of any class, which it has made by reflection.
    pub reflective: bool,
    /// Its result, and what it passes to callbacks, may be null.
    pub nulls: bool,
    /// It may swallow what a callback throws.
    pub catches: bool,
    /// `failures`: it takes or hands out exceptions that were thrown elsewhere.
    pub failures: bool,
    /// It throws no unchecked exception of its own, unless it is given null for a type other than `Object`.
    pub total: bool,
    /// It always throws.
    pub fails: bool,
    /// It ends the JVM.
    pub exits: bool,
    /// `on-failure`: it calls back only on its way to failing.
    pub on_failure: bool,
    /// Its result keeps no callback for later.
    pub eager: bool,
    /// Its type variables, and the elements of its arrays, are all one.
    pub mixes: bool,
    /// `self`: it returns its receiver.
    pub returns_receiver: bool,
    /// Its result is another handle on the member that its receiver names.
    pub alias: bool,
    /// Mocks make its callbacks later.
    pub stubs: bool,
    /// A result of the type variable `SELF` is its receiver.
    pub fluent: bool,
    /// It looks into the value that its receiver, an assertion, is about.
    pub inspects: bool,
    /// Its result stands for the truth value that it was given.
    pub forwards: bool,
    /// `needs:true` or `needs:false`: it throws unless it is given that value.
    pub needs: Option<bool>,
    /// `needs-equal`: it throws if an `equals` that it calls is false.
    pub needs_equal: bool,
    /// It returns false if an `equals` that it calls does.
    pub conjunct: bool,
    /// `reads:NAMES`: it calls only these methods of the collections that it is given.
    pub reads: Option<&'static str>,
    /// `casts:CLASSES`: it may take its arguments, and what they hold, for these types.
    pub casts: Option<&'static str>,
    /// `failing:NAMES`: it makes these callbacks only on its way to failing.
    pub failing: Option<&'static str>,
    /// What it does depends only on what it is given. That holds for one that is `known` and not `open`, unless it
    /// `varies`.
    pub repeatable: bool,
    pub varies: bool,
    /// `range:0..max`, of an integer result.
    pub range: Option<(i64, i64)>,
    /// `throws:CLASS`
    pub throws: Option<&'static str>,
    /// `by-name:NAMES`: it calls the methods whose names it is given, and those in this list.
    pub by_name: Option<&'static str>,
    /// `calls:ROLE`: it may call each method of that role.
    pub calls: Option<Role>,
    /// `notifies:ROLE`: the same, for those that can take its first argument.
    pub notifies: Option<Role>,
    pub intrinsic: Option<Intrinsic>,
    pub implied: Vec<(Implied, Vec<Subject>)>,
}

impl Effects {
    /// Fails with the first word that it does not know.
    pub(super) fn of(words: impl Iterator<Item = &'static str>) -> Result<Effects, &'static str> {
        let mut effects = Effects::default();
        for word in words {
            effects.apply(word).ok_or(word)?;
        }
        effects.implied.retain(|(_, subjects)| !subjects.is_empty());
        Ok(effects.unless_known())
    }

    /// Adds all that a method could do, unless the rules say what it does.
    fn unless_known(mut self) -> Effects {
        if !self.known {
            (self.open, self.nulls, self.catches) = (true, true, true);
            self.instantiates |= !self.reflective;
            self.inspects |= self.fluent;
            let mut subjects = vec![if self.generates { Subject::Untyped } else { Subject::Any }];
            subjects.extend(self.fluent.then_some(Subject::Actual));
            let calls = [Implied::Equals, Implied::HashCode, Implied::ToString, Implied::CompareTo];
            let missing =
                calls.map(|call| (call, subjects.clone())).into_iter().filter(|it| !self.implied.contains(it));
            self.implied.extend(missing.collect::<Vec<_>>());
        }
        self
    }

    /// The same without any word that rules something out.
    pub fn without_claims(&self) -> Effects {
        let kept = Effects {
            known: false,
            total: false,
            fails: false,
            on_failure: false,
            eager: false,
            returns_receiver: false,
            needs: None,
            needs_equal: false,
            conjunct: false,
            reads: None,
            failing: None,
            repeatable: false,
            range: None,
            ..self.clone()
        };
        kept.unless_known()
    }

    pub(crate) fn looks_at_any(&self) -> bool {
        self.implied.iter().any(|(_, subjects)| subjects.contains(&Subject::Any))
    }

    pub fn is_repeatable(&self) -> bool {
        !self.varies && (self.repeatable || (self.known && !self.open))
    }

    fn apply(&mut self, word: &'static str) -> Option<()> {
        let Some((key, value)) = word.split_once(':') else {
            *self.flag(word.trim_start_matches('-'))? = !word.starts_with('-');
            return Some(());
        };
        let call = match key {
            "equates" => Implied::Equals,
            "hashes" => Implied::HashCode,
            "shows" => Implied::ToString,
            "describes" => Implied::Describe,
            "compares" => Implied::CompareTo,
            "beans" => Implied::Beans,
            "writes" => Implied::Write,
            _ => return self.set(key, value),
        };
        let subject = |word| match word {
            "self" => Subject::Receiver,
            "args" => Subject::Arguments,
            "pair" => Subject::Pair,
            "actual" => Subject::Actual,
            "expected" => Subject::Expected,
            "first" => Subject::First,
            "any" => Subject::Any,
            "escaped" => Subject::Escaped,
            variable => Subject::Variable(variable),
        };
        self.implied.retain(|(earlier, _)| *earlier != call);
        self.implied.push((call, value.split_terminator(',').map(subject).collect()));
        Some(())
    }

    fn set(&mut self, key: &str, value: &'static str) -> Option<()> {
        match key {
            "is" => self.intrinsic = Some(Intrinsic::named(value)?),
            "needs" => self.needs = Some(value.parse().ok()?),
            "casts" => self.casts = Some(value),
            "reads" => self.reads = Some(value).filter(|names| *names != "*"),
            "failing" => self.failing = Some(value).filter(|names| !names.is_empty()),
            "by-name" => self.by_name = Some(value),
            "calls" => self.calls = Some(Role::named(value)?),
            "notifies" => self.notifies = Some(Role::named(value)?),
            "throws" => self.throws = Some(value),
            "range" => {
                let (low, high) = value.split_once("..")?;
                self.range = Some((low.parse().ok()?, if high == "max" { i64::MAX } else { high.parse().ok()? }));
            }
            _ => return None,
        }
        Some(())
    }

    fn flag(&mut self, name: &str) -> Option<&mut bool> {
        Some(match name {
            "known" => &mut self.known,
            "open" => &mut self.open,
            "instantiates" => &mut self.instantiates,
            "reflective" => &mut self.reflective,
            "fluent" => &mut self.fluent,
            "inspects" => &mut self.inspects,
            "forwards" => &mut self.forwards,
            "needs-equal" => &mut self.needs_equal,
            "conjunct" => &mut self.conjunct,
            "repeatable" => &mut self.repeatable,
            "varies" => &mut self.varies,
            "nulls" => &mut self.nulls,
            "catches" => &mut self.catches,
            "failures" => &mut self.failures,
            "total" => &mut self.total,
            "fails" => &mut self.fails,
            "on-failure" => &mut self.on_failure,
            "exits" => &mut self.exits,
            "draws" => &mut self.draws,
            "alias" => &mut self.alias,
            "generates" => &mut self.generates,
            "eager" => &mut self.eager,
            "mixes" => &mut self.mixes,
            "self" => &mut self.returns_receiver,
            "stubs" => &mut self.stubs,
            _ => return None,
        })
    }
}
