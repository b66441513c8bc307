// More cases for Calls.cs: the tests, constants and rounds on the whole way to an allocation, through callees too.
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using static System.Runtime.CompilerServices.MethodImplOptions;

public sealed class Shelf
{
    public byte[] Block;
    [MethodImpl(NoInlining)] public void Fill() => Block = new byte[100];
}

public sealed partial class Cases
{
    private readonly Shelf shelf = new(), spare = new();
    private static readonly Shelf commonShelf = new();
    private readonly string[] words = ["a", "b"];
    private bool toggle;
    private readonly Dictionary<int, byte[]> blocks = new() { [3] = new byte[1] };
    private System.Action<object> listener;

    [MethodImpl(AggressiveInlining)] private bool TryKnown(out byte[] block) { if (Keeps(0)) { block = absent; return true; } block = null; return false; }
    [MethodImpl(NoInlining)] private void Show(bool copies) { if (copies) Keep(new byte[count]); Keep(text); }
    [MethodImpl(NoInlining)] private void ShowThrough(int times, bool copies) { Keep(name); Show(copies); }
    [MethodImpl(NoInlining)] private void ShowAs(int style) { switch (style) { case 0: Keep(text); break; case 1: Keep(name); break; case 2: Keep(new byte[count]); break; default: Keep(null); break; } }
    [MethodImpl(NoInlining)] private void ShowUpTo(int most) { if (most > 2) Keep(new byte[count]); Keep(text); }
    [MethodImpl(NoInlining)] private void ShowIfEither(bool copies, bool logs) { if (copies || logs) Keep(new byte[count]); Keep(text); }
    [MethodImpl(NoInlining)] private void ShowIfAny(bool copies, bool logs) { if (copies || logs || count > 0) Keep(new byte[count]); Keep(text); }
    [MethodImpl(NoInlining)] private void ShowIfSet(int level, string title) { if (level > 1 || title != null) Keep(new byte[count]); Keep(text); }
    [MethodImpl(NoInlining)] private void ShowIfBoth(bool copies, bool logs) { if (copies && logs) Keep(new byte[count]); Keep(text); }
    [MethodImpl(NoInlining)] private void ShowAnyway(bool copies) { if (count > 0) copies = true; if (copies) Keep(new byte[count]); Keep(text); }

    [MethodImpl(NoInlining)] private void FillShelf() => shelf.Block = new byte[count];

    [MethodImpl(NoInlining)] private void FillSpare() => spare.Block = new byte[count + (shelf.Block?.Length ?? 0)];
    [MethodImpl(NoInlining)] private void FillCommon() => commonShelf.Block = new byte[count];
    [MethodImpl(NoInlining)] private void AskSpare() { spare.Fill(); Keep(null); }
    [MethodImpl(NoInlining)] private void AskBoth() { spare.Fill(); shelf.Fill(); Keep(null); }
    [MethodImpl(NoInlining)] private void Turn(int left, bool copies) { if (copies) Keep(new byte[100]); if (left > 0) Turn(left - 1, true); Keep(text); }
    [MethodImpl(NoInlining)] private void Stay(int left, bool copies) { if (copies) Keep(new byte[100]); if (left > 0) Stay(left - 1, copies); Keep(text); }

#if AFTER
    private const MethodImplOptions Inlining = NoInlining;
#else
    private const MethodImplOptions Inlining = AggressiveInlining;
#endif
    [MethodImpl(Inlining)] private int[] TwoNumbers() => new[] { count, 1 };
    [MethodImpl(Inlining)] private Shelf NewShelf() => new() { Block = absent };
    public void LostInlineMovesArrayToHeap() => count = TwoNumbers()[0];
    public void LostInlineMovesObjectToHeap() => Keep(NewShelf().Block);
    public void LostInlineKeepsObjectOnHeap() => Keep(NewShelf());

#if AFTER
    public void CallMovesIntoUnrolledLoop() { for (int i = 0; i < 2; i++) Keep(text.Substring(1)); }
    public void OneConstantFailsBothTests() { ShowIfBoth(false, count > 0); }
    public void ConstantsPassBothTests() { ShowIfBoth(true, true); }
    public void OtherDictionaryIsPresized() { var all = new Dictionary<string, string>(3); var other = new Dictionary<string, string>(); other.Add(text, name); Keep(all); Keep(other); }
    public void EmptyDictionaryIsPresizedToo() { var all = new Dictionary<string, string>(3); var other = new Dictionary<string, string>(3); other.Add(text, name); Keep(all); Keep(other); }
    public void DictionaryThatIsOnlyReadIsPresized() { var all = new Dictionary<string, string>(3); if (all.ContainsKey(text)) Keep(name); Keep(all); }
    public void ConstantsFailBothComparisons() { ShowIfSet(0, null); }
    public void ConstantPassesSecondComparison() { ShowIfSet(0, text); }
    public void ConstantPassesFirstComparison() { ShowIfSet(2, null); }
    public void RarelyFilledDictionaryIsPresized() { var all = new Dictionary<string, string>(3); if (IsLogging()) all.Add(text, name); Keep(all); }
    public void RarelyFilledSetIsPresized() { var all = new HashSet<int>(count); if (IsLogging()) all.Add(1); Keep(all); }
    public void DictionaryIsGivenNoRoom() { var all = new Dictionary<string, string>(0); if (IsLogging()) all.Add(text, name); Keep(all); }
    public void FilledDictionaryIsPresized() { var all = new Dictionary<string, string>(3); all.Add(text, name); Keep(all); }
    public void FilledSetIsPresized() { var all = new HashSet<int>(3); all.Add(1); Keep(all); }
    public void DictionaryOfLoopIsPresized() { var all = new Dictionary<int, int>(count); for (int i = 0; i < count; i++) all[i] = i; Keep(all); }
    public void ConstantsRuleOutTogether() { ShowIfEither(false, false); }
    public void FirstConstantRulesIn() { ShowIfEither(true, false); }
    public void SecondConstantRulesIn() { ShowIfEither(false, true); }
    public void SecondConstantBecomesVariable() { ShowIfEither(false, count > 0); }
    public void ConstantsLeaveThirdTest() { ShowIfAny(false, false); }
    public void UnrolledLoopGainsCall() { for (int i = 0; i < 2; i++) { Keep(text.Substring(1)); Keep(text.Remove(2)); } }
    public void TwoCallsAreRolled() { for (int i = 0; i < 2; i++) { Keep(text.Substring(1)); Keep(text.Remove(2)); } }
    public void RarelyFilledListIsPresized() { var all = new List<string>(4); if (IsLogging()) all.Add(text); Keep(all); }
    public void ListOfBothArmsIsPresized() { var all = new List<string>(4); if (IsLogging()) { all.Add(text); Keep(name); } else all.Add(name); Keep(all); }
    public void ListOfLoopIsPresized() { var all = new List<string>(count); for (int i = 0; i < count; i++) if (Keeps(0)) all.Add(text); Keep(all); }
    public void OtherListIsPresized() { var all = new List<string>(4); var other = new List<string>(); other.Add(text); Keep(all); Keep(other); }
    public void FilledListStartsAsCopy() { var all = new List<string>(words); all.Add(text); Keep(all); }
    public void ConstantTurnsInRecursion() { Turn(count, false); }
    public void ConstantStaysInRecursion() { Stay(count, false); }
    public void RolledIntoLoopThatRetries() { int i = 0; while (i < 2) { Keep(new byte[100]); if (toggle = !toggle) i++; } }
    public void RolledIntoLoopThatTestsLate() { int i = 0; do Keep(new byte[100]); while (i++ < 2); }
    public void RolledIntoDoLoop() { int i = 0; do Keep(new byte[100]); while (++i < 2); }
    public void LoopToEqualityGrows() { for (int i = 0; i != 6; i++) Keep(new byte[100]); }
    public void HolderFillsOtherPart() { if (shelf.Block == null) FillSpare(); }
    public void HolderHasOtherPartFilled() { if (shelf.Block == null) AskSpare(); }
    public void HolderHasPartFilled() { if (shelf.Block == null) AskBoth(); }
    public void FillsStaticPart() { if (commonShelf.Block == null) FillCommon(); }
    public void HolderTurnsToOtherPart() { if (shelf.Block == null) FillOne(); }
    [MethodImpl(NoInlining)] private void FillOne() => spare.Block = new byte[count];

    public object EmptyTextIsNoPool() => Token("");
    [MethodImpl(NoInlining)] private object Token(string word) { object token = word.Length == 0 ? new byte[100] : Named(word.Contains("ab")); Keep(token); return token; }
    [MethodImpl(NoInlining)] private object Named(bool isKnown) => name;
    public void ListIsPresized() { var all = new List<string>(2); all.Add(text); all.Add(name); Keep(all); }
    public void DictionaryIsPresized() { var all = new Dictionary<int, string>(3); all.Add(count, text); Keep(all); }
    public void EmptyListIsPresized() => Keep(new List<string>(2));
    public void IteratorBecomesGeneric() => Keep(Upward(count));
    public void AwaitsOnceMore() => KeepTask(AwaitsOnceMoreAsync());
    private async Task AwaitsOnceMoreAsync() { await finished; await finished; }
    private static IEnumerable<int> Upward(int first) => Upward<int>(first);
    private static IEnumerable<T> Upward<T>(T first) { yield return first; }

    public void MovesIntoMutualRecursion() => Ping(count);
    public void LoopBecomesMutualRecursion() => Ping(count);
    public void LeavesOuterTest() { if (Keeps(0)) Keep(new byte[count]); Keep(text); }
    public void CallLeavesOuterTest() { if (Keeps(0)) Keep(Cut(text)); Keep(text); }
    public void CalleeWithLoopLeavesItsTest() { DumpEach(count); Keep(text); }
    public void CalleeWithTestLeavesOtherTest() { DumpIfKeeps(); Keep(text); }
    public void LeavesItsTestAndIsExtracted() { MakeBlock(); Keep(text); }
    public void LeavesOuterTestAndIsExtracted() { MakeBlockOver(bias); Keep(text); }
    public void IsExtractedWithItsTests() { MakeBlockIf(IsLogging(), bias); Keep(text); }
    public void LeavesItsTestForOtherCall() { Keep(text.Remove(3)); Keep(text); }
    public void LeavesTestForListener() { var block = new byte[count]; Keep(block); listener?.Invoke(block); Keep(text); }
    public byte[] LookUpGoes() => new byte[count];
    public byte[] OwnLookUpGoes() => new byte[count];
    public void NeedlessNullTestGoes() { Keep(new byte[text.Length]); Keep(name); }
    public void RepeatedTestGoes() { if (count > 2) { Keep(text); Keep(new byte[count]); } Keep(name); }
    public void TestOfNewObjectGoes() { Keep(new object()); Keep(new byte[count]); Keep(name); }
    public void ConstantTestIsInlinedByHand() { Keep(new byte[count]); Keep(text); }
    public byte[] CasesChangePlaces() { if (Keeps(0)) return new byte[count]; if (IsLogging()) return Nothing(); return null; }

    public void LoopGrows() { for (int i = 0; i < 20; i++) Keep(new byte[100]); }
    public void LoopGrowsByOne() { for (int i = 0; i <= 10; i++) Keep(Cut(text)); }
    public void LoopInNewCalleeGrows() => MakeTwenty();
    public void LoopShrinks() { for (int i = 0; i < 9; i++) Keep(new byte[100]); }
    public void LoopIsTurnedRound() { for (int i = 10; i > 0; i--) Keep(new byte[100]); }
    public void LoopTakesLongerSteps() { for (int i = 0; i < 20; i += 2) Keep(new byte[100]); }
    public void LoopsAreJoined() { for (int i = 0; i < 20; i++) Keep(new byte[100]); }
    public void StatementsAreRolled() { for (int i = 0; i < 5; i++) Keep(new byte[100]); }
    public void CallsAreRolled() { for (int i = 0; i < 3; i++) Keep(Cut(text)); }
    public void StatementsAreRolledWithOneMore() { for (int i = 0; i < 3; i++) Keep(Cut(text)); }
    public void ArmsAreRolled() { for (int i = 0; i < 2; i++) Keep(new byte[100]); }
    public void LoopIsUnrolledByHand() { Keep(Cut(text)); Keep(Cut(name)); Keep(Cut(text)); }

    public string ArmBehindEditedTest() { if (bias >= 1 && Keeps(1)) return count > 2 ? text.Remove(3) : Cut(text); return name; }
    public string ArmBehindEditedGuard() { if (string.IsNullOrEmpty(text)) return null; return count > 2 ? text.Remove(3) : Cut(text); }
    public string EditedTestGetsOtherArm() => Keeps(5) ? Cut(text) : text.Remove(3);

    public void ConstantRulesOut() => Show(false);
    public void ConstantRulesIn() => Show(true);
    public void ConstantIsPassedOn() => ShowThrough(1, false);
    public void ConstantTurns() => ShowThrough(1, true);
    public void ConstantBecomesVariable() => Show(count > 0);
    public void OneOfTwoConstantsRulesIn() { Show(false); Show(true); }
    public void ConstantPicksOtherCase() { ShowAs(0); ShowAs(1); ShowAs(3); }
    public void ConstantPicksTheCase() => ShowAs(2);
    public void ConstantIsAtTheBound() => ShowUpTo(2);
    public void ConstantIsPastTheBound() => ShowUpTo(3);
    public void ConstantIsOverwritten() => ShowAnyway(false);
    public void ConstantKeepsItOutOfRecursion() => Walk(count, true);

    public byte[] FillsThroughHolder() { if (shelf.Block == null) FillShelf(); return shelf.Block; }
    public byte[] HolderFillsNothing() { if (shelf.Block == null) Dump(); return shelf.Block; }

    [MethodImpl(NoInlining)] private static void Ping(int left) { if (left == 0) return; Keep(new byte[100]); Pong(left - 1); Keep(null); }
    [MethodImpl(NoInlining)] private static void Pong(int left) { Ping(left); Keep(null); }
    [MethodImpl(NoInlining)] private void MakeBlock() => Keep(new byte[count]);
    [MethodImpl(NoInlining)] private void MakeBlockOver(int level) { if (level == 1) Keep(new byte[count]); Keep(name); }
    [MethodImpl(NoInlining)] private void MakeBlockIf(bool logs, int level) { if (logs && level == 1) Keep(new byte[count]); Keep(name); }
    [MethodImpl(NoInlining)] private static void MakeTwenty() { for (int i = 0; i < 20; i++) Keep(new byte[100]); }
    [MethodImpl(NoInlining)] private static void Walk(int left, bool isTop) { if (isTop) Keep(new byte[100]); if (left > 0) Walk(left - 1, false); Keep(null); }
#else
    public void CallMovesIntoUnrolledLoop() { Keep(text.Substring(1)); }
    public void OneConstantFailsBothTests() { }
    public void ConstantsPassBothTests() { }
    public void OtherDictionaryIsPresized() { var all = new Dictionary<string, string>(); var other = new Dictionary<string, string>(); other.Add(text, name); Keep(all); Keep(other); }
    public void EmptyDictionaryIsPresizedToo() { var all = new Dictionary<string, string>(); var other = new Dictionary<string, string>(); other.Add(text, name); Keep(all); Keep(other); }
    public void DictionaryThatIsOnlyReadIsPresized() { var all = new Dictionary<string, string>(); if (all.ContainsKey(text)) Keep(name); Keep(all); }
    public void ConstantsFailBothComparisons() { }
    public void ConstantPassesSecondComparison() { }
    public void ConstantPassesFirstComparison() { }
    public void RarelyFilledDictionaryIsPresized() { var all = new Dictionary<string, string>(); if (IsLogging()) all.Add(text, name); Keep(all); }
    public void RarelyFilledSetIsPresized() { var all = new HashSet<int>(); if (IsLogging()) all.Add(1); Keep(all); }
    public void DictionaryIsGivenNoRoom() { var all = new Dictionary<string, string>(); if (IsLogging()) all.Add(text, name); Keep(all); }
    public void FilledDictionaryIsPresized() { var all = new Dictionary<string, string>(); all.Add(text, name); Keep(all); }
    public void FilledSetIsPresized() { var all = new HashSet<int>(); all.Add(1); Keep(all); }
    public void DictionaryOfLoopIsPresized() { var all = new Dictionary<int, int>(); for (int i = 0; i < count; i++) all[i] = i; Keep(all); }
    public void ConstantsRuleOutTogether() { }
    public void FirstConstantRulesIn() { }
    public void SecondConstantRulesIn() { }
    public void SecondConstantBecomesVariable() { ShowIfEither(false, false); }
    public void ConstantsLeaveThirdTest() { }
    public void UnrolledLoopGainsCall() { Keep(text.Substring(1)); Keep(text.Substring(2)); }
    public void TwoCallsAreRolled() { Keep(text.Substring(1)); Keep(text.Remove(2)); Keep(text.Substring(1)); Keep(text.Remove(2)); }
    public void RarelyFilledListIsPresized() { var all = new List<string>(); if (IsLogging()) all.Add(text); Keep(all); }
    public void ListOfBothArmsIsPresized() { var all = new List<string>(); if (IsLogging()) { all.Add(text); Keep(name); } else all.Add(name); Keep(all); }
    public void ListOfLoopIsPresized() { var all = new List<string>(); for (int i = 0; i < count; i++) if (Keeps(0)) all.Add(text); Keep(all); }
    public void OtherListIsPresized() { var all = new List<string>(); var other = new List<string>(); other.Add(text); Keep(all); Keep(other); }
    public void FilledListStartsAsCopy() { var all = new List<string>(); all.Add(text); Keep(all); }
    public void ConstantTurnsInRecursion() { }
    public void ConstantStaysInRecursion() { }
    public void RolledIntoLoopThatRetries() { Keep(new byte[100]); Keep(new byte[100]); }
    public void RolledIntoLoopThatTestsLate() { Keep(new byte[100]); Keep(new byte[100]); }
    public void RolledIntoDoLoop() { Keep(new byte[100]); Keep(new byte[100]); }
    public void LoopToEqualityGrows() { for (int i = 0; i != 5; i++) Keep(new byte[100]); }
    public void HolderFillsOtherPart() { }
    public void HolderHasOtherPartFilled() { }
    public void HolderHasPartFilled() { }
    public void FillsStaticPart() { }
    public void HolderTurnsToOtherPart() { if (shelf.Block == null) FillOne(); }
    [MethodImpl(NoInlining)] private void FillOne() => shelf.Block = new byte[count];

    public object EmptyTextIsNoPool() => name;
    public void ListIsPresized() { var all = new List<string>(); all.Add(text); all.Add(name); Keep(all); }
    public void DictionaryIsPresized() { var all = new Dictionary<int, string>(); all.Add(count, text); Keep(all); }
    public void EmptyListIsPresized() => Keep(new List<string>());
    public void IteratorBecomesGeneric() => Keep(Upward(count));
    public void AwaitsOnceMore() => KeepTask(AwaitsOnceMoreAsync());
    private async Task AwaitsOnceMoreAsync() { await finished; }
    private static IEnumerable<int> Upward(int first) { yield return first; }

    public void MovesIntoMutualRecursion() => Keep(new byte[100]);
    public void LoopBecomesMutualRecursion() { for (int i = 0; i < count; i++) Keep(new byte[100]); }
    public void LeavesOuterTest() { if (IsLogging()) { if (Keeps(0)) Keep(new byte[count]); } Keep(text); }
    public void CallLeavesOuterTest() { if (verbose && Keeps(0)) Keep(Cut(text)); Keep(text); }
    public void CalleeWithLoopLeavesItsTest() { if (IsLogging()) DumpEach(count); Keep(text); }
    public void CalleeWithTestLeavesOtherTest() { if (IsLogging()) DumpIfKeeps(); Keep(text); }
    public void LeavesItsTestAndIsExtracted() { if (IsLogging()) Keep(new byte[count]); Keep(text); }
    public void LeavesOuterTestAndIsExtracted() { if (IsLogging()) { if (bias == 1) Keep(new byte[count]); Keep(name); } Keep(text); }
    public void IsExtractedWithItsTests() { if (IsLogging() && bias == 1) Keep(new byte[count]); Keep(name); Keep(text); }
    public void LeavesItsTestForOtherCall() { if (IsLogging()) Keep(text.Substring(3)); Keep(text); }
    public void LeavesTestForListener() { listener?.Invoke(new byte[count]); Keep(text); }
    public byte[] LookUpGoes() { if (blocks.TryGetValue(count, out byte[] block)) return block; return new byte[count]; }
    public byte[] OwnLookUpGoes() { if (TryKnown(out byte[] block)) return block; return new byte[count]; }
    public void NeedlessNullTestGoes() { if (text != null) Keep(new byte[text.Length]); Keep(name); }
    public void RepeatedTestGoes() { if (count > 2) { Keep(text); if (count > 2) Keep(new byte[count]); } Keep(name); }
    public void TestOfNewObjectGoes() { var made = new object(); Keep(made); if (made != null) Keep(new byte[count]); Keep(name); }
    public void ConstantTestIsInlinedByHand() => Show(true);
    public byte[] CasesChangePlaces() { if (IsLogging()) return Nothing(); if (Keeps(0)) return new byte[count]; return null; }

    public void LoopGrows() { for (int i = 0; i < 10; i++) Keep(new byte[100]); }
    public void LoopGrowsByOne() { for (int i = 0; i < 10; i++) Keep(Cut(text)); }
    public void LoopInNewCalleeGrows() { for (int i = 0; i < 10; i++) Keep(new byte[100]); }
    public void LoopShrinks() { for (int i = 0; i < 10; i++) Keep(new byte[100]); }
    public void LoopIsTurnedRound() { for (int i = 0; i < 10; i++) Keep(new byte[100]); }
    public void LoopTakesLongerSteps() { for (int i = 0; i < 10; i++) Keep(new byte[100]); }
    public void LoopsAreJoined() { for (int i = 0; i < 10; i++) Keep(new byte[100]); for (int i = 0; i < 10; i++) Keep(new byte[100]); }
    public void StatementsAreRolled() { Keep(new byte[100]); Keep(new byte[100]); Keep(new byte[100]); Keep(new byte[100]); Keep(new byte[100]); }
    public void CallsAreRolled() { Keep(Cut(text)); Keep(Cut(name)); Keep(Cut(text)); }
    public void StatementsAreRolledWithOneMore() { Keep(Cut(text)); Keep(Cut(name)); }
    public void ArmsAreRolled() { if (count > 2) Keep(new byte[100]); else { Keep(new byte[101]); Keep(text); } }
    public void LoopIsUnrolledByHand() { for (int i = 0; i < 3; i++) Keep(Cut(text)); }

    public string ArmBehindEditedTest() { if (bias == 1 && Keeps(0)) return Cut(text); return name; }
    public string ArmBehindEditedGuard() { if (text == null) return null; return Cut(text); }
    public string EditedTestGetsOtherArm() => Keeps(4) ? Cut(text) : text;

    public void ConstantRulesOut() { }
    public void ConstantRulesIn() { }
    public void ConstantIsPassedOn() { }
    public void ConstantTurns() => ShowThrough(1, false);
    public void ConstantBecomesVariable() => Show(false);
    public void OneOfTwoConstantsRulesIn() { }
    public void ConstantPicksOtherCase() { }
    public void ConstantPicksTheCase() { }
    public void ConstantIsAtTheBound() { }
    public void ConstantIsPastTheBound() { }
    public void ConstantIsOverwritten() { }
    public void ConstantKeepsItOutOfRecursion() => Keep(new byte[100]);

    public byte[] FillsThroughHolder() => shelf.Block;
    public byte[] HolderFillsNothing() => shelf.Block;
#endif

    [MethodImpl(NoInlining)] private void DumpIfKeeps() { if (Keeps(0)) Keep(new byte[count]); Keep(name); }
    [MethodImpl(NoInlining)] private byte[] Nothing() => absent;
}
