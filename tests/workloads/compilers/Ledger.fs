// Input for the F# compiler, which is the program that gets recorded. It uses many features to wake much of it.
module Ledger

type Change =
    | Deposit of decimal
    | Withdrawal of decimal
    | Fee

type Entry = { Account: string; Change: Change }

let (|Amount|_|) (text: string) =
    match System.Decimal.TryParse text with
    | true, amount -> Some amount
    | _ -> None

let parse (line: string) =
    match line.Split ' ' with
    | [| account; "deposit"; Amount amount |] -> Ok { Account = account; Change = Deposit amount }
    | [| account; "withdraw"; Amount amount |] -> Ok { Account = account; Change = Withdrawal amount }
    | [| account; "fee" |] -> Ok { Account = account; Change = Fee }
    | _ -> Error $"Bad line: {line}"

let rec balance total changes =
    match changes with
    | [] -> total
    | Deposit amount :: rest -> balance (total + amount) rest
    | Withdrawal amount :: rest -> balance (total - amount) rest
    | Fee :: rest -> balance (total - 2m) rest

let read lines =
    async {
        return
            seq {
                for line in lines do
                    match parse line with
                    | Ok entry -> yield entry
                    | Error message -> eprintfn "%s" message
            }
    }

[<EntryPoint>]
let main _ =
    read [ "ann deposit 30"; "ann fee"; "bob deposit 7"; "?" ]
    |> Async.RunSynchronously
    |> Seq.groupBy _.Account
    |> Seq.iter (fun (account, entries) -> printfn "%-8s%M" account (balance 0m [ for e in entries -> e.Change ]))

    0
