package tanks

import io.kotest.core.annotation.Parallel
import io.kotest.core.spec.IsolationMode
import io.kotest.core.spec.style.AnnotationSpec
import io.kotest.core.spec.style.DescribeSpec
import io.kotest.core.spec.style.FunSpec
import io.kotest.core.spec.style.funSpec
import io.kotest.engine.concurrency.TestExecutionMode
import io.kotest.matchers.shouldBe
import io.kotest.property.Arb
import io.kotest.property.arbitrary.int
import io.kotest.property.checkAll
import io.kotest.property.forAll
import io.kotest.property.forNone
import kotlinx.coroutines.delay

private val small = Arb.int(0..20)

class LevelTest : DescribeSpec({
    isolationMode = IsolationMode.InstancePerRoot
    lateinit var tank: Tank
    beforeEach { tank = Tank() }

    describe("level") {
        it("holds") { checkAll(20, small) { tank.level(it) shouldBe it } }
        it("is a plain test, which does not run") { error(tank.name()) }
        xit("waits") { checkAll(20, small) { tank.level(it) shouldBe -1 } }
    }
})

private val halving = funSpec {
    test("halves") { forAll(20, small) { halved(it) <= it } }
}

class TankTest : FunSpec({
    test("prices") { checkAll(20, small) { Tank().price(it) shouldBe 10 * it } }
    test("notes") { checkAll(20, small) { Tank().note(it) } }
    test("flows") { forAll(20, small) { Tank().doubled(listOf(it, it)).size == 2 } }
    test("sorts") { forAll(20, small, small) { a, b -> Tank().sorted(listOf(a, b)).size == 2 } }
    test("inlines") { forAll(20, small) { capped(capped(it) { 100 }) { 200 } == it } }
    test("reifies").config(invocations = 1) { forAll(20, small) { label<Tank>(it).isNotEmpty() } }
    test("reads") { forAll(20, small) { reading(gauge(it)) == it } }
    test("refuses") { forAll(20, small) { runCatching { refuse(it) }.isFailure } }
    test("steps") { forAll(20, small) { stepped(it) > it } }
    test("never") { forNone(20, small) { halved(it) < 0 } }
    for (step in listOf(1, 2)) {
        test("halvesBy$step") { forAll(20, small) { halved(it * step) >= 0 } }
    }
    include(halving)
})

// These ask to run at the same time, and each must still get its own tries and lines.
@Parallel
class PumpTest : FunSpec({
    testExecutionMode = TestExecutionMode.Concurrent
    test("fills") { forAll(20, small) { delay(1); filled(it) > it } }
    test("drains") { forAll(20, small) { delay(1); drained(it) < it } }
})

@Parallel
class ValveTest : FunSpec({
    test("leaks") { forAll(20, small) { delay(1); halved(it) <= it } }
})

class HalfTest : AnnotationSpec() {
    @Test
    suspend fun annotated() {
        forAll(20, small) { halved(it) >= 0 }
    }
}
