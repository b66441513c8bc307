// More cases for Calls.cs: changes to the ways through a method. Each is run on the way that matters.
using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

public sealed partial class Cases
{
    private bool verbose, closed;

    [MethodImpl(NoInlining)] private bool IsLogging() => verbose;
    [MethodImpl(NoInlining)] private string OldEither() { if (count > 1) return text.Remove(3); Keep(text); return text.Substring(2); }
    [MethodImpl(NoInlining)] private static void Refuse() => throw new InvalidOperationException();
    [MethodImpl(NoInlining)] private void Dump() => Keep(new byte[count]);
    [MethodImpl(NoInlining)] private void DumpIfLogging() { if (IsLogging()) Keep(new byte[count]); }
    [MethodImpl(NoInlining)] private void DumpIfAny() { if (text != null) Keep(new byte[count]); }
    [MethodImpl(NoInlining)] private static void DumpEach(int left) { for (; left > 0; left--) Keep(new byte[left]); }
    [MethodImpl(NoInlining)] private static void KeepTask(Task task) => sink = task;

    private string memo, deepMemo, keptMemo;

    [MethodImpl(NoInlining)] private string MakeDeepMemo() => StoreDeepMemo(Cut(text));
    public string MemoIsLost() => memo ?? MakeMemo();
    public string DeepMemoIsLost() => deepMemo ?? MakeDeepMemo();
    public string MemoIsKept() => keptMemo ?? MakeKeptMemo();
    public void LazyAcrossAwait() => KeepTask(LazyAcrossAwaitAsync());
    public void EmptiedAcrossAwait() => KeepTask(EmptiedAcrossAwaitAsync());
    public void LastStepFollowsLoop() => Bottom(count);
    public void RecursionBecomesLoop() => Descend(count);

#if AFTER
    [MethodImpl(NoInlining)] private string MakeMemo() => Cut(text);
    [MethodImpl(NoInlining)] private string StoreDeepMemo(string made) => made;
    [MethodImpl(NoInlining)] private string MakeKeptMemo() { closed = false; return keptMemo = Cut(text); }
    public string ArmBehindGuard() { if (text == null) return null; if (count > 2) return text.Remove(3); return Cut(text); }
    public string ArmBehindTwoGuards() { if (text == null || closed) return null; if (count == 0) return name; return count > 2 ? text.Remove(3) : Cut(text); }
    public void ArmInLoop() { for (int i = 0; i < count; i++) Keep(i > 1 ? text.Remove(3) : Cut(text)); }
    public void ArmInCase() { switch (count) { case 1: Keep(text); break; case 2: Keep(name); break; case 3: Keep(bias > 0 ? text.Remove(3) : Cut(text)); break; } }
    public string ArmAfterLoop() { int i = 0; while (Keeps(i)) i++; return count > 2 ? text.Remove(3) : Cut(text); }
    public string ArmGetsOldHelper() => count < 0 ? Cut(text) : OldEither();
    public byte[] ArmInPlaceOfAllocation() => count > 2 ? Single(count) : new byte[count];
    public string SplitAndExtracted() => CutOne();
    public void OtherCaseGetsCall() { switch (count) { case 1: Keep(text); break; case 2: if (bias > 0) Keep(Cut(text)); break; case 3: Keep(text.Remove(3)); break; } }
    public string GuardAndOtherArm() { if (closed) return null; if (count < 0) return Cut(text); return text.Remove(3); }
    public byte[] CaseComesFirst() { if (Keeps(0)) return new byte[count]; if (IsLogging()) return new byte[1]; return null; }
    public byte[] TypeComesFirst() { if (boxed is DayOfWeek) return new byte[count]; if (boxed is Uri) return new byte[1]; if (boxed is Version) return new byte[2]; return null; }
    public string GuardGetsCall() { if (count > 2) return text.Remove(3); if (closed) return null; return Cut(text); }
    public string InnerReturnGetsCall() { if (count > 0) { if (bias > 0) return text.Remove(3); Keep(name); } return Cut(text); }

    public void BothArmsRun() { Keep(Cut(text)); Keep(Cut(name)); }
    public void BothAllocationsRun() { Keep(new byte[count]); Keep(new byte[count + 100]); }
    public void MessageLeavesItsTest() { string message = Label(count); if (IsLogging()) Keep(message); Keep(text); }
    public void ArrayLeavesItsTest() { var block = new byte[count]; Keep(block); if (verbose) Keep(block); Keep(text); }
    public object EagerAndNoLongerInlined() => lazy = Slab(count);
    public string NullGuardGoes() { Keep(Cut(name)); return Cut(text); }
    public string NullGuardThrows() { ArgumentNullException.ThrowIfNull(text); return Cut(text); }
    public void ArmsAreJoined() => Keep(Cut(count > 2 ? text : name));
    public void LoopBeforeGoes() { Keeps(0); Keep(Cut(text)); }
    public void TestsAreParted() { if (count == 3) Keep(Cut(text)); if (count == 4) Keep(Cut(name)); }
    public void CallLeavesItsTest() { Dump(); Keep(text); }
    public void FirstCallLeavesItsTest()
    {
        Dump(); // has left its test
        if (Keeps(0)) Dump();
        Keep(text);
    }
    public void CallWithNullTestLeavesItsTest() { DumpIfAny(); Keep(text); }
    public void TestMovesIntoCallee() { Trace(); Keep(text); }
    public void TestThatCalleeRepeatsGoes() { DumpIfLogging(); Keep(text); }
    public void TestBeforeLoopGoes() { DumpEach(count); Keep(text); }
    public byte[] ArmWithHelperIsJoined() { if (!Keeps(0)) Keep(text); return new byte[count]; }
    public void ArmWithHelperAndOtherArmRun() { Dump(); Keep(new byte[count]); }
    public byte[] ThrowHelperComesFirst() { if (!Keeps(0)) Refuse(); return new byte[count]; }
    public string ThrowHelperComesBeforeCall() { if (!Keeps(0)) Refuse(); return Cut(text); }
    public void ArrayLeavesItsTestBehindThrowHelper() { if (!Keeps(0)) Refuse(); Keep(new byte[count]); Keep(text); }

    public void MovesIntoRecursion() => KeepEach(count);
    public void LoopBecomesRecursion() => KeepEach(count);
    public void MovesIntoLastStep() => KeepLast(count);
    public void OneMoreFarDown() => Down1();
    public void MovesFarDown() => Lower1();

    [MethodImpl(NoInlining)] private void Trace() { if (count <= 100) return; Keep(new byte[count]); }
    [MethodImpl(NoInlining)] private void Bottom(int left) { while (!Keeps(left)) left--; Keep(new byte[100]); }
    [MethodImpl(NoInlining)] private string CutOne() { if (count > 5) { Keep(name); return Cut(text); } return Cut(name); }
    [MethodImpl(NoInlining)] private static byte[] Slab(int size) => new byte[size];
    [MethodImpl(NoInlining)] private static void KeepEach(int left) { if (left == 0) return; KeepEach(left - 1); Keep(new byte[100]); }
    [MethodImpl(NoInlining)] private static void KeepLast(int left) { if (left == 0) Keep(new byte[100]); else { KeepLast(left - 1); Keep(null); } }
    [MethodImpl(NoInlining)] private static void Descend(int left) { for (; left > 0; left--) Keep(new byte[100]); }
    [MethodImpl(NoInlining)] private static void Down1() => Down2();
    [MethodImpl(NoInlining)] private static void Down2() => Down3();
    [MethodImpl(NoInlining)] private static void Down3() => Down4();
    [MethodImpl(NoInlining)] private static void Down4() => Down5();
    [MethodImpl(NoInlining)] private static void Down5() => Down6();
    [MethodImpl(NoInlining)] private static void Down6() { Keep(new byte[100]); Keep(new byte[200]); }
    [MethodImpl(NoInlining)] private static void Lower1() => Lower2();
    [MethodImpl(NoInlining)] private static void Lower2() => Lower3();
    [MethodImpl(NoInlining)] private static void Lower3() => Lower4();
    [MethodImpl(NoInlining)] private static void Lower4() => Lower5();
    [MethodImpl(NoInlining)] private static void Lower5() => Lower6();
    [MethodImpl(NoInlining)] private static void Lower6() { Keep(new byte[100]); Keep(new byte[200]); }

    private async Task LazyAcrossAwaitAsync() { byte[] block = null; for (int i = 0; i < count; i++) { block ??= new byte[100]; await finished; Keep(block); } }
    private async Task EmptiedAcrossAwaitAsync() { byte[] block = null; for (int i = 0; i < count; i++) { block ??= new byte[100]; await finished; Keep(block); if (i >= 0) block = null; } }
#else
    [MethodImpl(NoInlining)] private string MakeMemo() => memo = Cut(text);
    [MethodImpl(NoInlining)] private string StoreDeepMemo(string made) => deepMemo = made;
    [MethodImpl(NoInlining)] private string MakeKeptMemo() => keptMemo = Cut(text);
    public string ArmBehindGuard() { if (text == null) return null; return Cut(text); }
    public string ArmBehindTwoGuards() { if (text == null || closed) return null; if (count == 0) return name; return Cut(text); }
    public void ArmInLoop() { for (int i = 0; i < count; i++) Keep(Cut(text)); }
    public void ArmInCase() { switch (count) { case 1: Keep(text); break; case 2: Keep(name); break; case 3: Keep(Cut(text)); break; } }
    public string ArmAfterLoop() { int i = 0; while (Keeps(i)) i++; return Cut(text); }
    public string ArmGetsOldHelper() => Cut(text);
    public byte[] ArmInPlaceOfAllocation() => new byte[count];
    public string SplitAndExtracted() => Cut(count > 5 ? text : name);
    public void OtherCaseGetsCall() { switch (count) { case 1: Keep(text); break; case 2: Keep(Cut(text)); break; case 3: Keep(name); break; } }
    public string GuardAndOtherArm() { if (count < 0) return Cut(text); return text; }
    public byte[] CaseComesFirst() { if (IsLogging()) return new byte[1]; return null; }
    public byte[] TypeComesFirst() { if (boxed is Uri) return new byte[1]; if (boxed is Version) return new byte[2]; return null; }
    public string GuardGetsCall() { if (count > 2) return text; return Cut(text); }
    public string InnerReturnGetsCall() { if (count > 0) { if (bias > 0) return text; Keep(name); } return Cut(text); }

    public void BothArmsRun() { if (count > 2) Keep(Cut(text)); else { Keep(Cut(name)); Keep(text); } }
    public void BothAllocationsRun() { if (count > 2) Keep(new byte[count]); else { Keep(new byte[count + 100]); Keep(text); } }
    public void MessageLeavesItsTest() { if (IsLogging()) Keep(Label(count)); Keep(text); }
    public void ArrayLeavesItsTest() { if (verbose) Keep(new byte[count]); Keep(text); }
    public object EagerAndNoLongerInlined() => lazy ??= Slab(count);
    public string NullGuardGoes() { if (text == null) return null; Keep(Cut(name)); return Cut(text); }
    public string NullGuardThrows() { if (text == null) return null; return Cut(text); }
    public void ArmsAreJoined() { if (count > 2) Keep(Cut(text)); else { Keep(Cut(name)); Keep(text); } }
    public void LoopBeforeGoes() { for (int i = 0; Keeps(i); i++) { if (closed) break; } Keep(Cut(text)); }
    public void TestsAreParted() { if (count == 3) Keep(Cut(text)); else if (count == 4) Keep(Cut(name)); }
    public void CallLeavesItsTest() { if (IsLogging()) Dump(); Keep(text); }
    public void FirstCallLeavesItsTest() { if (IsLogging()) Dump(); if (Keeps(0)) Dump(); Keep(text); }
    public void CallWithNullTestLeavesItsTest() { if (IsLogging()) DumpIfAny(); Keep(text); }
    public void TestMovesIntoCallee() { if (count > 100) Trace(); Keep(text); }
    public void TestThatCalleeRepeatsGoes() { if (IsLogging()) DumpIfLogging(); Keep(text); }
    public void TestBeforeLoopGoes() { if (count > 0) DumpEach(count); Keep(text); }
    public byte[] ArmWithHelperIsJoined() { if (Keeps(0)) return Single(count); Keep(text); return new byte[count]; }
    public void ArmWithHelperAndOtherArmRun() { if (Keeps(0)) Dump(); else { Keep(new byte[count]); Keep(text); } }
    public byte[] ThrowHelperComesFirst() { if (Keeps(0)) return new byte[count]; Refuse(); return null; }
    public string ThrowHelperComesBeforeCall() { if (Keeps(0)) return Cut(text); Refuse(); return null; }
    public void ArrayLeavesItsTestBehindThrowHelper() { if (!Keeps(0)) Refuse(); if (IsLogging()) Keep(new byte[count]); Keep(text); }

    public void MovesIntoRecursion() => Keep(new byte[100]);
    public void LoopBecomesRecursion() { for (int i = 0; i < count; i++) Keep(new byte[100]); }
    public void MovesIntoLastStep() => Keep(new byte[100]);
    public void OneMoreFarDown() => Keep(new byte[100]);
    public void MovesFarDown() { Keep(new byte[100]); Keep(new byte[200]); }

    [MethodImpl(NoInlining)] private void Trace() => Keep(new byte[count]);
    [MethodImpl(NoInlining)] private void Bottom(int left) { if (Keeps(left)) Keep(new byte[100]); else { Bottom(left - 1); Keep(null); } }
    [MethodImpl(AggressiveInlining)] private static byte[] Slab(int size) => new byte[size];
    [MethodImpl(NoInlining)] private static void Descend(int left) { if (left == 0) return; Descend(left - 1); Keep(new byte[100]); }

    private async Task LazyAcrossAwaitAsync() { var block = new byte[100]; for (int i = 0; i < count; i++) { await finished; Keep(block); } }
    private async Task EmptiedAcrossAwaitAsync() { var block = new byte[100]; for (int i = 0; i < count; i++) { await finished; Keep(block); } }
#endif

    [MethodImpl(NoInlining)] private bool Keeps(int round) => round < count;
}
