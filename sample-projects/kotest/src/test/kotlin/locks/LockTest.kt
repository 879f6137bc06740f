package locks

import io.kotest.core.spec.style.FunSpec
import io.kotest.matchers.shouldBe
import io.kotest.property.*
import io.kotest.property.arbitrary.*
import kotlinx.coroutines.yield

// The search must get through each of these.
class LockTest : FunSpec({
    test("twice") {
        checkAll(20, Arb.list(Arb.int(), 0..3)) { boats -> convoy(boats) }
        checkAll(20, Arb.string(0..4, Codepoint.az())) { name -> berth(name) }
    }
    test("nests") { checkAll(5, Arb.boolean()) { checkAll(5, Arb.int(0..9)) { tons -> toll(tons) } } }
    test("suspends") { checkAll(20, Arb.boolean()) { yield(); toll(Arb.int(0..9).bind()) } }
    test("lists") { checkAll(20, Arb.list(Arb.of(Gate.UPPER, Gate.LOWER))) { gates -> turns(gates) } }
    test("codes") { checkAll(20, Arb.int(1..999_999_999)) { boat -> code(boat) shouldBe boat } }
    test("soft") {
        io.kotest.assertions.assertSoftly { checkAll(20, Arb.int(1..999_999_999)) { boat -> code(boat) shouldBe boat } }
    }
})
