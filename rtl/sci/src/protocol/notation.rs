//! The notation of the protocol's table.

/// Writes a block's logic from rows of the form `EVENTS CONDITIONS => ACTIONS;`.
///
/// Each action sets a bit of an output, and nothing clears one. So the rows have no order, and
/// the logic is one level of products and one of sums, which keeps it shallow.
macro_rules! rows {
    ($block:ident: $(
        $($event:ident)|+
        $(in $($state:ident)|+)?
        $(except $($other:ident)|+)?
        $(memory $($kept:ident)|+)?
        $(if $($met:ident),+)?
        $(unless $($unmet:ident),+)?
        =>
        $(cache($cache:ident))?
        $(memory($memory:ident))?
        $(previous($previous:ident))?
        $(next($next:ident))?
        $(head($head:ident))?
        $(recall($recall:ident))?
        $(grant($grant:ident))?
        $(send($send:ident))?
        $(with($argument:ident))?
        $(to($target:ident))?
        $(and($($flag:ident),+))?;
    )+) => {
        impl Logic for $block {
            #[hdl_gen]
            fn update(&mut self) {
                self.new_cache.next = 0.into();
                self.new_memory.next = 0.into();
                for i in 0..self.named.len() {
                    self.named[i].next = 0.into();
                }
                self.recall.next = 0.into();
                self.grant.next = 0.into();
                self.send.next = 0.into();
                self.stores.next = false;
                self.carries.next = false;
                self.may_idle.next = false;
                $(
                    self.applies.next = $(self.event.val() == Event::$event)||+;
                    $(self.applies.next =
                        self.applies.val() && ($(self.cache.val() == CacheState::$state)||+);)?
                    $(self.applies.next =
                        self.applies.val() $(&& self.cache.val() != CacheState::$other)+;)?
                    $(self.applies.next =
                        self.applies.val() && ($(self.memory.val() == MemoryState::$kept)||+);)?
                    $(self.applies.next = self.applies.val() $(&& self.$met.val())+;)?
                    $(self.applies.next = self.applies.val() $(&& !self.$unmet.val())+;)?
                    $(
                        self.long_code.next = CacheState::$cache.into();
                        if self.applies.val() {
                            self.new_cache.next =
                                self.new_cache.val() | (bits::<STATES>(1) << self.long_code.val());
                        }
                    )?
                    $(
                        self.short_code.next = MemoryState::$memory.into();
                        if self.applies.val() {
                            self.new_memory.next =
                                self.new_memory.val() | (bits::<3>(1) << self.short_code.val());
                        }
                    )?
                    $(
                        self.recalled.next = Recall::$recall;
                        self.short_code.next = self.recalled.val().into();
                        if self.applies.val() {
                            self.recall.next =
                                self.recall.val() | (bits::<3>(1) << self.short_code.val());
                        }
                    )?
                    $(
                        self.granted.next = Grant::$grant;
                        self.short_code.next = self.granted.val().into();
                        if self.applies.val() {
                            self.grant.next =
                                self.grant.val() | (bits::<4>(1) << self.short_code.val());
                        }
                    )?
                    $(
                        self.long_code.next = Event::$send.into();
                        if self.applies.val() {
                            self.send.next =
                                self.send.val() | (bits::<EVENTS>(1) << self.long_code.val());
                        }
                    )?
                    $(
                        self.who.next = Who::$previous;
                        self.who_code.next = self.who.val().into();
                        if self.applies.val() {
                            self.named[PREDECESSOR].next =
                                self.named[PREDECESSOR].val() | (bits::<ROLES>(1) << self.who_code.val());
                        }
                    )?
                    $(
                        self.who.next = Who::$next;
                        self.who_code.next = self.who.val().into();
                        if self.applies.val() {
                            self.named[SUCCESSOR].next =
                                self.named[SUCCESSOR].val() | (bits::<ROLES>(1) << self.who_code.val());
                        }
                    )?
                    $(
                        self.who.next = Who::$head;
                        self.who_code.next = self.who.val().into();
                        if self.applies.val() {
                            self.named[HEAD].next =
                                self.named[HEAD].val() | (bits::<ROLES>(1) << self.who_code.val());
                        }
                    )?
                    $(
                        self.who.next = Who::$target;
                        self.who_code.next = self.who.val().into();
                        if self.applies.val() {
                            self.named[TARGET].next =
                                self.named[TARGET].val() | (bits::<ROLES>(1) << self.who_code.val());
                        }
                    )?
                    $(
                        self.who.next = Who::$argument;
                        self.who_code.next = self.who.val().into();
                        if self.applies.val() {
                            self.named[ARGUMENT].next =
                                self.named[ARGUMENT].val() | (bits::<ROLES>(1) << self.who_code.val());
                        }
                    )?
                    $(if self.applies.val() { $(self.$flag.next = true;)+ })?
                )+
            }
        }
    };
}

pub(super) use rows;
